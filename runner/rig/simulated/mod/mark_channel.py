"""The shared memory through which a test has a game log its mirror's counters at once."""

import ctypes

from runner.rig.simulated.game.memory import layout, stamp
from runner.rig.simulated.mod.mirror import Mirror
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from scenarios.game.channels import MARK, MarkAt


class _MarkFields(ctypes.Structure):
    _fields_ = layout(requested=MarkAt.REQUESTED, logged=MarkAt.LOGGED)


class MarkChannel(ModPart):
    def __init__(self, context: ModContext, mirror: Mirror) -> None:
        super().__init__(context)
        self._mirror = mirror
        self._channel: _MarkFields | None = None
        if self.switches.trace_hits:
            mapping = self.game.machine.create_mapping(MARK.name(self.game.pid), MARK.size)
            self._channel = _MarkFields.from_buffer(stamp(mapping, MARK))

    def answer(self) -> None:
        channel = self._channel
        if channel is not None and channel.requested != channel.logged:
            self._mirror.report_stats()
            channel.logged = channel.requested
