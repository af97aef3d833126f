"""What a game's environment asks of the mod."""

from collections.abc import Mapping

from scenarios.game import switches
from scenarios.game.objects import ROXAS, SORA
from scenarios.game.switches import PREFIX


class Switches:
    def __init__(self, env: Mapping[str, str]) -> None:
        def on(name: str) -> bool:
            return env.get(name) == "1"

        self.mirror = on(switches.MIRROR)
        self.mirror_trace = on(PREFIX + "ENEMY_MIRROR_TRACE")
        self.asks_target_all = on(switches.TARGET_ALL)
        self.asks_target_remote = on(switches.TARGET_REMOTE)
        self.target_all = self.asks_target_all and self.mirror
        self.target_remote = (
            self.asks_target_remote and not on(PREFIX + "PARTY_NATIVE") and not self.target_all
        )
        self.prologue = self.target_all and env.get(PREFIX + "PROLOGUE_PARTY") != "0"
        self.private_status = on(switches.PRIVATE_STATUS)
        self.downed = on(switches.DOWNED_SPIKE)
        self.downed_control = self.downed and on(PREFIX + "DOWNED_SPIKE_CONTROL")
        self.downed_fixture = self.downed and on(switches.DOWNED_FIXTURE)
        self.revive_prompt = self.downed and on(PREFIX + "REVIVE_PROMPT")
        self.quick_revive = env.get(switches.REVIVE_POLICY) == "beginner"
        self.admission = env.get(switches.COMBAT_ADMISSION) != "0"
        self.admission_ack = env.get(switches.COMBAT_ADMISSION_ACK) != "0"
        self.boundary_trace = on(switches.BOUNDARY_TRACE)
        self.trace_hits = on(switches.TRACE_HITS)
        asked = env.get(switches.PROFILE, "").lower()
        chose_sora = asked in (hex(SORA.object_id), str(SORA.object_id))
        self.profile = SORA.object_id if chose_sora else ROXAS.object_id
