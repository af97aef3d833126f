"""The lines that give the counters of targeting and forwarding."""

from runner.rig.simulated.mod.forwarding import Forwarding
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.targeting import Targeting

STATS_EVERY = 300  # frames
SEARCH_COUNTERS = (
    "searches rewrites keptLocal releases forgets forwards forwardFailed forwardUnmatched"
)
OTHER_COUNTERS = (
    "keeps authoritySent authorityFailed vetoes vetoNoAuthority ownerApplied ownerRefused"
    " refusedInvulnerable invulnOverride refusedStale"
)


class TargetingStats(ModPart):
    tag = "enemy-target"

    def __init__(self, context: ModContext, targeting: Targeting, forwarding: Forwarding) -> None:
        super().__init__(context)
        self._targeting, self._forwarding = targeting, forwarding

    def review(self) -> None:
        if self._targeting.is_enabled and self.game.frame % STATS_EVERY == 0:
            self._report_stats()

    def report_stop(self) -> None:
        why = "no-session" if self.session.slot is None else "session-changed"
        self.say(f"stop why={why} {self._spell(SEARCH_COUNTERS)} notPlayerForm=0 tableFull=0")
        self._report_stats()

    def _spell(self, counters: str) -> str:
        return " ".join(f"{name}={self._targeting.counts[name]}" for name in counters.split())

    def _report_stats(self) -> None:
        held, swapped = self._forwarding.held_authority(), self._targeting.is_swapped
        self.say(
            f"stats frame={self.game.frame} role={self.session.role}"
            f" active={swapped:d} swapped={swapped:d} mode={self.switches.mirror:d}"
            f" {self._spell(SEARCH_COUNTERS)} {self._spell(OTHER_COUNTERS)}"
            f" authorityHeld={held is not None:d} heldMask={held.slot_mask if held else 0}"
            f" heldMode={held.mode if held else 0:d}"
        )
