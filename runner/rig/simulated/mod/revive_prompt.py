"""Reviving another seat: stand by it, hold Triangle, let go."""

from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import RevivePacket
from scenarios.game.channels import DownedResult
from scenarios.game.pad import BUTTONS

RANGE = 150
QUICK_HOLD_FRAMES, STANDARD_HOLD_FRAMES = 60, 300


class RevivePrompt(ModPart):
    def __init__(self, context: ModContext, avatars: Avatars) -> None:
        super().__init__(context)
        self._avatars = avatars
        self.held_frames = 0
        self._interrupted = False
        self._requests = 0
        self._last_seen: dict[int, tuple[int, bool]] = {}

    def interrupt(self) -> None:
        """A hit spoils the hold until the button is let go."""
        self._interrupted = self.held_frames > 0

    def frame(self) -> None:
        slot = None
        for other, pose in self._avatars.poses.items():
            if pose.episode and self._is_offered(other):
                slot = other
        needed = QUICK_HOLD_FRAMES if self.switches.quick_revive else STANDARD_HOLD_FRAMES
        if slot is not None and self.game.pad.held.buttons & BUTTONS["triangle"]:
            self.held_frames += 1
        elif self.held_frames:
            if slot is not None and self.held_frames >= needed and not self._interrupted:
                self.request(slot)
            self.held_frames, self._interrupted = 0, False

    def request(self, slot: int) -> DownedResult:
        avatars = self._avatars
        if slot not in self.session.others or avatars.body_of(slot) is None:
            return DownedResult.NotCanonical
        pose = avatars.fresh_pose(slot)
        if not (pose and pose.episode):
            return DownedResult.WrongState
        self._requests += 1
        self.log(
            f"[downed] revive-request sent=1 target={slot} episode={pose.episode:X}"
            f" seq={self._requests}"
        )
        self.session.send(RevivePacket(slot, pose.episode))
        return DownedResult.Ok

    def _is_offered(self, slot: int) -> bool:
        player, pose = self.game.player, self._avatars.fresh_pose(slot)
        if not (self.switches.revive_prompt and pose and self.game.is_calm) or player.is_down:
            return False
        distance = player.actor.distance(pose.stance)
        is_near = distance <= RANGE
        if self._last_seen.get(slot) != (pose.episode, is_near):
            self._last_seen[slot] = pose.episode, is_near
            self.log(
                f"[revive-prompt] {'prompt' if is_near else 'out-of-range'} slot={slot}"
                f" episode={pose.episode:X} dist={distance:.1f} nativeRC=0"
            )
        return is_near
