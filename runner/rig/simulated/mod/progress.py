"""The host's story progress, which a friend copies into its SAVE block at its next load."""

from collections.abc import Iterable
from zlib import crc32

from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import Progress, Seat
from scenarios.game.save import RANGES, SHARED_RANGES, SaveRange

PERSONAL_RANGES = [span for span in RANGES.values() if span not in SHARED_RANGES]


def _describe_change(before: bytes, after: bytes) -> str:
    changed = {at for at, (old, new) in enumerate(zip(before, after, strict=True)) if old != new}
    spans = sum(at - 1 not in changed for at in changed)
    return f"spans={spans} bytes={len(changed)} hash={crc32(after):08X}"


class ProgressSync(ModPart):
    def __init__(self, context: ModContext) -> None:
        super().__init__(context)
        self._version = 0
        self.start_over()

    def start_over(self) -> None:
        self._published = b""
        self._pending: Progress | None = None

    def hash(self) -> int:
        return crc32(self._read(SHARED_RANGES))

    def publish(self) -> None:
        data = self._read(SHARED_RANGES)
        if not self._published:
            head, change = "full", f"spans={len(SHARED_RANGES)} bytes={len(data)}"
            change += f" hash={crc32(data):08X}"
        elif data != self._published:
            head, change = "delta", _describe_change(self._published, data)
        else:
            return
        self._version += 1
        self._published = data
        self.log(f"[progresssync] host {head} version={self._version} {change}")
        self.session.send(Progress(self._version, data))

    def latest(self) -> Progress:
        self.publish()
        return Progress(self._version, self._published)

    def receive(self, sender: Seat, progress: Progress) -> None:
        self._pending = progress

    def apply(self) -> None:
        if self._pending is None:
            return
        (version, data), self._pending = self._pending, None
        change = _describe_change(self._read(SHARED_RANGES), data)
        before = crc32(self._read(PERSONAL_RANGES))
        for span in SHARED_RANGES:
            self.game.save.range(span)[:], data = data[: span.length], data[span.length :]
        after = crc32(self._read(PERSONAL_RANGES))
        self.log(
            f"[progresssync] apply version={version} {change} personal_before={before:08X}"
            f" personal_after={after:08X} personal_unchanged={before == after:d}"
        )

    def _read(self, spans: Iterable[SaveRange]) -> bytes:
        return b"".join(self.game.save.range(span) for span in spans)
