"""The shared memory through which a test downs or revives a seat, and reads its state."""

import ctypes

from runner.rig.simulated.game.memory import layout, stamp
from runner.rig.simulated.mod.downed import Downed
from runner.rig.simulated.mod.hp_loss import HpLossHook
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.revive_prompt import RevivePrompt
from scenarios.game.channels import DOWNED, DownedAt, DownedCommand, DownedResult, DownedState


class _DownedFields(ctypes.Structure):
    _fields_ = layout(
        request=DownedAt.REQUEST,
        done=DownedAt.DONE,
        command=DownedAt.COMMAND,
        result=DownedAt.RESULT,
        live_frame=DownedAt.LIVE_FRAME,
        state=DownedAt.STATE,
        actor=DownedAt.ACTOR,
        hp=DownedAt.HP,
        max_hp=DownedAt.MAX_HP,
        episode=DownedAt.EPISODE,
        arg=DownedAt.ARG,
        prompt_hide=DownedAt.PROMPT_HIDE,
        reaction=DownedAt.REACTION,
    )


class DownedChannel(ModPart):
    tag = "downed"

    def __init__(
        self, context: ModContext, downed: Downed, hp_loss: HpLossHook, prompt: RevivePrompt
    ) -> None:
        super().__init__(context)
        self._downed, self._hp_loss, self._prompt = downed, hp_loss, prompt
        self._channel: _DownedFields | None = None
        if self.switches.downed_fixture or self.switches.downed_control:
            mapping = self.game.machine.create_mapping(DOWNED.name(self.game.pid), DOWNED.size)
            self._channel = _DownedFields.from_buffer(stamp(mapping, DOWNED))

    def answer(self) -> None:
        channel = self._channel
        if channel is not None and channel.request != channel.done:
            channel.result = self._obey(channel.command, channel.arg)
            self.say(f"command seq={channel.request} cmd={channel.command} result={channel.result}")
            self.show()
            channel.done = channel.request

    def show(self) -> None:
        channel, body = self._channel, self.game.player.actor
        if channel is None:
            return
        channel.live_frame = self.game.frame
        channel.state, channel.episode = self._downed.state, self._downed.episode
        channel.actor, channel.hp, channel.max_hp = body.address, body.status.hp, body.status.max_hp
        channel.prompt_hide, channel.reaction = self._prompt.hide, self.game.state.reaction

    def _obey(self, command: int, arg: int) -> DownedResult:
        if self._downed.state is DownedState.REFUSED:
            return DownedResult.NotReady
        match command:
            case DownedCommand.KILL:
                return self._kill()
            case DownedCommand.REVIVE if self._downed.episode:
                self._downed.revive()
                return DownedResult.Ok
            case DownedCommand.REVIVE:
                return DownedResult.WrongState
            case DownedCommand.REQUEST_REVIVE:
                return self._prompt.request(arg)
        return DownedResult.BadCommand

    def _kill(self) -> DownedResult:
        game, body = self.game, self.game.player.actor
        if self._downed.episode:
            return DownedResult.WrongState
        if game.in_event:
            return DownedResult.InEvent
        if body.status.hp <= 0:
            return DownedResult.Unsafe
        self.say(
            f"kill actor={body.address:X} hp={body.status.hp}/{body.status.max_hp}"
            f" frame={game.frame} control={self.switches.downed_control:d}"
        )
        self._hp_loss.hurt(body, body.status.hp)
        game.notice_death()
        self.say(
            f"kill returned=1 hp={body.status.hp} flags9B8=0x{body.flags:X} deadAction=0"
            f" controllerOff=0 task={game.state.game_over_task:X} state={self._downed.state:d}"
        )
        return DownedResult.Ok
