"""The relay's comparison of each friend's state hashes with the host's."""

from runner.rig.simulated.net.packets import StateHash

PERSISTS_FOR = 3  # samples; a fight makes the hashes differ for a moment all the time


class DesyncWatch:
    def __init__(self) -> None:
        self._host: StateHash | None = None
        self._host_samples = 0
        self._streaks: dict[int, tuple[tuple[StateHash, StateHash], int, int]] = {}

    def host_sample(self, sample: StateHash) -> None:
        self._host = sample
        self._host_samples += 1

    def friend_sample(self, slot: int, sample: StateHash) -> int:
        """The fields to report as a mask (1 room, 2 enemies, 4 progress), once per mismatch."""
        host = self._host
        if host is None or host.epoch != sample.epoch or host == sample:
            self._streaks.pop(slot, None)
            return 0
        pair, length, seen = self._streaks.get(slot, (None, 0, 0))
        if seen == self._host_samples:
            return 0
        length = length + 1 if pair == (host, sample) else 1
        self._streaks[slot] = (host, sample), length, self._host_samples
        if length != PERSISTS_FOR:
            return 0
        return sum(1 << bit for bit in range(3) if host[1 + bit] != sample[1 + bit])
