"""Lose or damage a run's files: its logs, its clips and the protected ones."""

import io
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from controls.catalogue.control import ANY_RULE, INCONCLUSIVE, Case, control
from controls.spoiling.not_applicable import need
from judge.checks import footage, protected_files
from judge.evidence.log import LogFile
from judge.evidence.model import Evidence
from judge.evidence.records import ClipRecord, Digests
from scenarios.format import checks

READ_THE_HOSTS_LOG = (
    checks.Admission,
    checks.AdmissionExit,
    checks.AdmissionRetry,
    checks.AdmissionTimeout,
    checks.Coop,
    checks.EncounterExit,
    checks.FightStarts,
    checks.HoldNoDamage,
    checks.HoldWindow,
    checks.TargetForward,
    checks.TargetMirror,
)


@control("the host's log is missing", ANY_RULE, INCONCLUSIVE, checks=READ_THE_HOSTS_LOG)
def _(case: Case) -> Evidence:
    kept = {name: log for name, log in case.evidence.logs.items() if name != case.host.log.name}
    return replace(case.evidence, logs=kept)


@control(
    "the host's log has lost its second half", ANY_RULE, INCONCLUSIVE, checks=READ_THE_HOSTS_LOG
)
def _(case: Case) -> Evidence:
    log = case.host.log
    half = LogFile.of(log.name, log.file.read(0, log.file.offset_after(log.end.lines // 2)))
    return replace(case.evidence, logs={**case.evidence.logs, log.name: half})


def _saves_end_as(case: Case, after: dict[str, str] | None) -> Evidence:
    digests = Digests(_saves(case), after)
    return replace(case.evidence, digests={**case.evidence.digests, "saves": digests})


def _saves(case: Case) -> dict[str, str]:
    return dict(need(case.evidence.digests.get("saves")).before)


@control("a save file changes", protected_files.no_file_changed)
def _(case: Case) -> Evidence:
    return _saves_end_as(case, _saves(case) | {min(_saves(case)): "0" * 64})


@control("the save files are removed", protected_files.no_file_changed)
def _(case: Case) -> Evidence:
    return _saves_end_as(case, {})


@control("a save file is added", protected_files.no_file_changed)
def _(case: Case) -> Evidence:
    return _saves_end_as(case, _saves(case) | {"added by a control": "0" * 64})


@control("the saves are not hashed again", protected_files.files_were_hashed_twice, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _saves_end_as(case, None)


class OneFile:
    def __init__(self, name: str, data: bytes) -> None:
        self._name, self._data = name, data

    def names(self) -> list[str]:
        return [self._name]

    def open(self, name: str) -> BinaryIO:
        return io.BytesIO(self._data)


def _shortest(case: Case) -> ClipRecord:
    return min(need(case.evidence.clips).values(), key=lambda clip: clip.seconds)


def _only_clip(case: Case, data: bytes | None = None, **fields: Any) -> Evidence:
    clip = _shortest(case)._replace(**fields)
    files = case.evidence.files if data is None else OneFile(clip.file, data)
    return replace(case.evidence, clips={clip.file: clip}, files=files)


@control("a clip is never finished", footage.was_filmed, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _only_clip(case, finished=None)


@control("the recorder reports an error", footage.was_filmed, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _only_clip(case, error="a control")


@control("a clip's file is cut in half", footage.is_whole, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    with need(case.evidence.files).open(_shortest(case).file) as file:
        data = file.read()
    return _only_clip(case, data[: len(data) // 2])


@control("a clip is much shorter than ordered", footage.has_its_length, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _only_clip(case, seconds=2 * _shortest(case).seconds + 5)


@control("a clip is black", footage.is_not_blank, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _only_clip(case, _black_second(), seconds=1)


def _black_second() -> bytes:
    import numpy as np

    from clips.encoder import Encoder

    side, fps = 64, 10
    planes = np.full((side * 3 // 2, side), 128, np.uint8)
    planes[:side] = 16
    with TemporaryDirectory() as folder:
        path = Path(folder, "black.mp4")
        with Encoder(path, side, side, fps) as encoder:
            for frame in range(fps + 1):
                encoder.add(planes, frame / fps)
        return path.read_bytes()
