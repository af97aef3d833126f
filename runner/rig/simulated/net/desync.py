"""The relay's comparison of each friend's state hashes with the host's."""

from typing import NamedTuple

from runner.rig.simulated.mod.packets import StateHashPacket

PERSISTS_FOR = 3  # samples; a fight makes the hashes differ for a moment all the time


class _Streak(NamedTuple):
    mismatch: tuple[StateHashPacket, StateHashPacket] | None = None
    length: int = 0
    host_samples: int = 0  # each one counts once


class DesyncWatch:
    def __init__(self) -> None:
        self._host: StateHashPacket | None = None
        self._host_samples = 0
        self._streaks: dict[int, _Streak] = {}  # by slot

    def host_sample(self, sample: StateHashPacket) -> None:
        self._host = sample
        self._host_samples += 1

    def friend_sample(self, slot: int, sample: StateHashPacket) -> int:
        """The fields to report as a mask (1 room, 2 enemies, 4 progress), once per mismatch."""
        host = self._host
        if host is None or host.epoch != sample.epoch or host == sample:
            self._streaks.pop(slot, None)
            return 0
        streak = self._streaks.get(slot, _Streak())
        if streak.host_samples == self._host_samples:
            return 0
        length = streak.length + 1 if streak.mismatch == (host, sample) else 1
        self._streaks[slot] = _Streak((host, sample), length, self._host_samples)
        if length != PERSISTS_FOR:
            return 0
        return (
            1 * (host.location != sample.location)
            + 2 * (host.enemies != sample.enemies)
            + 4 * (host.progress != sample.progress)
        )
