"""Reviving another seat: stand by it, hold Triangle, let go."""

from typing import NamedTuple

from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import RevivePacket
from scenarios.game.channels import DownedResult, PromptHide
from scenarios.game.pad import BUTTONS

RANGE = 150
QUICK_HOLD_FRAMES, STANDARD_HOLD_FRAMES = 60, 300


class ReviveTarget(NamedTuple):
    distance: float
    slot: int
    episode: int


NOBODY = ReviveTarget(1e9, 255, 0)


class RevivePrompt(ModPart):
    tag = "revive-prompt"

    def __init__(self, context: ModContext, avatars: Avatars) -> None:
        super().__init__(context)
        self._avatars = avatars
        self.hide = PromptHide.OFF
        self.held_frames = 0
        self._interrupted = False
        self._requests = 0

    def interrupt(self) -> None:
        """A hit spoils the hold until the button is let go."""
        self._interrupted = self.held_frames > 0

    def frame(self) -> None:
        if not self.switches.revive_prompt:
            return
        target = self._nearest_downed()
        if (hide := self._why_hidden(target)) is not self.hide:
            self.hide = hide
            self.say(
                f"{hide.name.lower().replace('_', '-')} slot={target.slot}"
                f" episode={target.episode:X} dist={target.distance:.1f}"
                f" nativeRC={self.game.offers_reaction:d}",
                budget=32,
            )
        is_showing = hide is PromptHide.NONE
        needed = QUICK_HOLD_FRAMES if self.switches.quick_revive else STANDARD_HOLD_FRAMES
        if is_showing and self.game.pad.held.buttons & BUTTONS["triangle"]:
            self.held_frames += 1
        elif self.held_frames:
            if is_showing and self.held_frames >= needed and not self._interrupted:
                result = self.request(target.slot)
                self.say(
                    f"hold complete -> RequestRevive(slot={target.slot}"
                    f" episode={target.episode:X}) result={result:d}"
                )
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

    def _nearest_downed(self) -> ReviveTarget:
        nearest = NOBODY
        for slot, pose in self._avatars.poses.items():
            if pose.episode and self._avatars.fresh_pose(slot):
                distance = self.game.player.actor.distance(pose.stance)
                nearest = min(nearest, ReviveTarget(distance, slot, pose.episode))
        return nearest

    def _why_hidden(self, target: ReviveTarget) -> PromptHide:
        if self.game.player.is_down:
            return PromptHide.LOCAL_DOWNED
        if self.game.in_event:
            return PromptHide.EVENT
        if self.game.offers_reaction:
            return PromptHide.NATIVE_REACTION
        if target is NOBODY:
            return PromptHide.NO_TARGET
        return PromptHide.OUT_OF_RANGE if target.distance > RANGE else PromptHide.NONE
