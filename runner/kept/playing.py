"""Play part of a file on the kept games, as a partial run."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import replace
from datetime import datetime

from judge.evidence.journal_format import Partial
from judge.evidence.log import Position
from judge.evidence.records import Instant
from judge.finding import Cause, inconclusive
from runner.kept.comparison import Programs, align, differences, programs_after, room_in
from runner.play.engine import Engine
from runner.play.held_games import HeldGames, Reply
from runner.play.stage import Stage, inherited_switches
from runner.rig.interface import RigError
from scenarios.format.loading import ScenarioFile
from scenarios.format.step import Step


class KeptGames(HeldGames):
    def __init__(self, engine: Engine, stage: Stage) -> None:
        super().__init__(engine, stage)
        self._programs: Programs = {}
        # By the steps of `self.file`: each seat's room when the step was first reached.
        self._rooms: dict[int, list[str]] = {}
        self._left_out: Mapping[str, tuple[tuple[int, int], ...]] = {}

    def differences(self, file: ScenarioFile, first: int, switches: Mapping[str, str]) -> list[str]:
        """How the games that the file's earlier steps would give differ from the kept ones."""
        records, carried = self.stage.evidence().steps, self._carried(file, first)
        skipped = {new for new, old in carried.items() if records[old].skipped}
        earlier = (step for n, step in enumerate(file.scenario.steps[:first]) if n not in skipped)
        wanted = programs_after({}, earlier, self._env(file, switches))
        found = list(differences(self._programs, wanted))
        if set(file.scenario.protect) != set(was := self.file.scenario.protect):
            found.append(f"protect is {list(file.scenario.protect)} now, and was {list(was)}")
        return [*found, *self._unsaved(file.scenario.steps[:first], carried)]

    def _unsaved(self, earlier: Sequence[Step], carried: Mapping[int, int]) -> Iterator[str]:
        """An edited step's old value is not what the later steps are written for."""
        last_to_store = {name: n for n, step in enumerate(earlier) for name in step.stored_names()}
        for name, number in last_to_store.items():
            if number not in carried and name not in self.saved_by_hand:
                yield (
                    f"step {number} stores saved[{name!r}], and has not been played as it is "
                    f"written now: play `--from {number}`, or give that step with `--do`"
                )

    async def play(self, file: ScenarioFile, source: bytes, first: int, stop: int | None) -> None:
        """Play from `first` up to `stop`. The caller goes on with `rest` or with the cleanup."""
        stage, steps = self.stage, file.scenario.steps
        await self.wake()
        places = align(self.file.scenario.steps, steps)[1]
        self._rooms = {new: self._rooms[old] for new, old in places.items() if old in self._rooms}
        self._begin(file, source, first, stop)
        stage.deadline = stage.now() + file.scenario.deadline_sec
        if problems := list(self._out_of_place(first)):
            stage.trouble(inconclusive("; ".join(problems), Cause.SETUP))
            return
        try:
            await self.engine.play(range(first, len(steps) if stop is None else stop))
        finally:
            self._note_what_was_played()
        if stage.replay.verdicts:
            await self._note_rooms_before(stage.replay.verdicts[-1].number + 1)

    async def do(self, text: str) -> Reply:
        done = len(self.done)
        reply = await super().do(text)
        if len(self.done) > done:
            self._note_programs()
        return reply

    async def release(self) -> None:
        """Leave only the cleanup steps to be played."""
        await self.wake()
        file, header = self.file, self.stage.evidence().header
        first = len(file.scenario.steps)
        part = self.part_from(first)
        self.replan(_unexpecting(file), replace(header, partial=part), self._carried(file, first))

    def show_whole_logs(self) -> None:
        """A partial run leaves lines out. `--eval` and `--do` do not."""
        done = len(self.done)
        header = replace(self.stage.evidence().header, partial=self.part_from(done, done))
        self.replan(_unexpecting(self.file), header, {number: number for number in range(done)})

    def _env(self, file: ScenarioFile, switches: Mapping[str, str]) -> dict[str, str]:
        return {
            **switches,
            **file.scenario.player_env(self.stage.settings.overrides.player_defaults),
        }

    def _carried(self, file: ScenarioFile, first: int) -> dict[int, int]:
        """The file's earlier steps that were played as they are written now."""
        records = self.stage.evidence().steps
        unchanged = align(self.stage.scenario.steps, file.scenario.steps)[0]
        return {new: old for new, old in unchanged.items() if new < first and old in records}

    def _begin(self, file: ScenarioFile, source: bytes, first: int, stop: int | None) -> None:
        stage, carried = self.stage, self._carried(file, first)
        evidence, part = stage.evidence(), self.part_from(first, stop)
        if evidence.steps:
            ends = (evidence.steps[old].ended for old in carried.values())
            part = self._leaving_out(part, max(ends, key=lambda end: end.t, default=evidence.now))
        else:  # nothing has come before it
            part = Partial(first, stop)
        header = replace(
            evidence.header,
            scenario=file.scenario.name,
            file=str(file.path),
            started=datetime.now().isoformat(timespec="seconds"),
            build={**evidence.header.build, "scenarioSha256": hashlib.sha256(source).hexdigest()},
            partial=part,
        )
        self.replan(file if stop is None else _unexpecting(file), header, carried)
        if unplayed := [str(number) for number in range(first) if number not in carried]:
            # Games that were never brought to this step cannot show a fault of the mod.
            stage.journal.warn(
                f"these earlier steps were not played as written: {', '.join(unplayed)}",
                derails=first not in self._rooms,
            )

    def _leaving_out(self, part: Partial, earlier_end: Instant) -> Partial:
        """A whole run would not have logged what came between the earlier steps and this part."""
        self._left_out = {
            name: (
                *self._left_out.get(name, ()),
                (earlier_end.logs.get(name, Position()).lines, end),
            )
            for name, end in part.lines_before.items()
        }
        return replace(part, left_out=self._left_out)

    def _out_of_place(self, first: int) -> Iterator[str]:
        for game, was in zip(self.stage.games, self._rooms.get(first, ()), strict=False):
            if (room := room_in(game.log)) != was:
                yield (
                    f"the {game.name} is in room {room}, and was in {was} when step {first} was "
                    "first reached"
                )
        yield from (f"the {game.name} is down" for game in self.stage.games if game.is_down())

    def _note_programs(self) -> None:
        verdicts = self.stage.replay.verdicts
        steps: list[Step] = [v.step for v in verdicts if v.finding.holds and not v.record.skipped]
        env = self._env(self.stage.file, inherited_switches())
        self._programs = programs_after(self._programs, steps, env)

    def _note_what_was_played(self) -> None:
        self._note_programs()
        stage = self.stage
        for verdict in stage.replay.verdicts:
            ends = verdict.record.start.logs
            logs = (g.log.until(ends[g.log_name]) for g in stage.games if g.log_name in ends)
            self._rooms.setdefault(verdict.number, list(map(room_in, logs)))
            for name in verdict.step.stored_names():
                self.saved_by_hand.pop(name, None)

    async def _note_rooms_before(self, number: int) -> None:
        """A load that the last step has set off belongs to that step."""
        if number not in self._rooms:
            for game in self.stage.games:
                with suppress(RigError):  # the watchdog reports a game that has gone
                    await self.stage.loads.wait(game)
            self._rooms[number] = [room_in(game.log) for game in self.stage.games]


def _unexpecting(file: ScenarioFile) -> ScenarioFile:
    """`expect` is about the scenario's end, which this part does not reach."""
    document = {key: value for key, value in file.document.items() if key != "expect"}
    return replace(file, document=document, scenario=replace(file.scenario, expect="pass"))
