"""Load the Evidence of a run folder, a zip of one, or bare logs."""

import json
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from judge.evidence.checksum import was_edited
from judge.evidence.files import REPORT, FolderFiles, ZipFiles, open_log
from judge.evidence.journal import MALFORMED, JournalReader, UnreadableRun
from judge.evidence.journal_format import Header
from judge.evidence.log import Log, LogFile, Position
from judge.evidence.manifest import pack_damage
from judge.evidence.model import Evidence, Files
from judge.evidence.older_report import aids_of, header_of, remarks_of, troubles_of
from judge.evidence.records import JOURNAL, RELAY_LOG, Instant, SeatRecord
from scenarios.format.problems import InvalidScenario

RUN_NAME = re.compile(r"(?P<started>\d{8}-\d{6})_(?P<scenario>.+)_\d+")


def game_log_name(pid: int) -> str:
    return f"kh2coop_inject_{pid}.log"


def open_run(path: Path) -> Files:
    if path.is_dir():
        return FolderFiles(path)
    if not path.exists():
        raise UnreadableRun("there is no such folder or file")
    if path.name in (JOURNAL, REPORT):
        return FolderFiles(path.parent)
    try:
        return ZipFiles(path)
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise UnreadableRun("it is neither a run folder nor a whole zip of one") from None


def load_run(path: Path) -> Evidence:
    try:
        files = open_run(path)
        with suppress(FileNotFoundError):
            return _verified(_from_journal(files), files)
        with suppress(FileNotFoundError):
            return _verified(_from_report(files), files)
    except OSError as error:
        raise UnreadableRun(f"it cannot be read: {error.strerror}") from None
    if RUN_NAME.fullmatch(path.name):
        return Evidence(Header(), cut_short="the run ended before it wrote a record")
    inside = max(path.glob(f"*/{JOURNAL}"), default=None) if path.is_dir() else None
    hint = f"; did you mean {inside.parent}?" if inside else ""
    raise UnreadableRun(f"it is not a run folder: it has no {JOURNAL} and no {REPORT}{hint}")


def _verified(evidence: Evidence, files: Files) -> Evidence:
    damage = pack_damage(files, [JOURNAL, REPORT, *evidence.logs, *evidence.clips])
    return replace(evidence, cut_short=damage or evidence.cut_short)


def _logs(files: Files, names: Iterable[str]) -> dict[str, LogFile]:
    logs = {}
    for name in names:
        with suppress(OSError, ValueError):  # whatever needs a missing log says so
            logs[name] = open_log(files, name)
    return logs


def _from_journal(files: Files) -> Evidence:
    reader = JournalReader()
    with files.open(JOURNAL) as journal:
        reader.read(journal)
    evidence = reader.evidence()
    evidence = replace(evidence, files=files, logs=_logs(files, evidence.marks))
    for name, log in evidence.logs.items():
        log.edited = was_edited(log, reader.growth[name], run_closed=not evidence.cut_short)
    if reader.header is None:
        return evidence
    from scenarios.format.loading import parse_scenario  # bare logs start sooner without it

    try:
        scenario, _ = parse_scenario(reader.header.plan, JOURNAL, reader.header.foreign_steps)
    except InvalidScenario as error:
        raise UnreadableRun(f"its journal holds a scenario that cannot be read:\n{error}") from None
    return replace(evidence, scenario=scenario)


def _from_report(files: Files) -> Evidence:
    """A folder with no journal. Only its logs are evidence; the report says whose they are."""
    try:
        with files.open(REPORT) as file:
            report = json.loads(file.read())
        seats = [SeatRecord(int(pid), game_log_name(int(pid)), {}) for pid in report["instances"]]
        header, aids = header_of(report), aids_of(report)
        troubles, remarks = troubles_of(report), remarks_of(report)
    except MALFORMED:
        raise UnreadableRun(f"it has no {JOURNAL}, and its {REPORT} is not a run's") from None
    logs = _logs(files, [*(seat.log for seat in seats), RELAY_LOG])
    # Only our own reports name a rig, and our runs always have a journal.
    lost = f"{JOURNAL} is missing" if "rig" in report else None
    told = replace(from_logs(seats, logs), header=header, aids=aids, remarks=remarks)
    return replace(told, troubles=troubles, files=files, cut_short=lost)


def from_logs(seats: Sequence[SeatRecord], logs: Mapping[str, LogFile]) -> Evidence:
    now = Instant(0.0, {name: log.end() for name, log in logs.items()})
    first_lines = (Log(log, min(log.end(), Position(1))) for log in logs.values())
    rig = "simulated" if any(line.count("(SIMULATED)") for line in first_lines) else "unknown"
    return Evidence(Header(rig=rig), seats=seats, logs=logs, now=now)


def load_logs(game_logs: Sequence[Path], relay_log: Path | None = None) -> Evidence:
    """Evidence from bare logs. `game_logs` is in seat order, the host's first."""
    distinct = len({path.name for path in game_logs}) == len(game_logs)
    if len({path.resolve() for path in game_logs}) < len(game_logs):
        raise UnreadableRun("the same log is given for two seats")
    paths = {path.name if distinct else str(path): path for path in game_logs}
    seats = [SeatRecord(0, name, {}) for name in paths]
    logs = {}
    for name, path in (paths | ({RELAY_LOG: relay_log} if relay_log else {})).items():
        try:
            whole = path.resolve()
            logs[name] = open_log(FolderFiles(whole.parent), whole.name)
        except OSError:
            continue  # the checks that need it are inconclusive, and name it
        logs[name].name = name
    return from_logs(seats, logs)
