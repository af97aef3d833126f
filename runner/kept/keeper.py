"""Hold the rig for one long run, and play on it what each command asks for."""

import asyncio
import os
import time
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from judge.report.console import COLOURS, show_headline, show_verdict
from judge.report.terminal import say
from judge.status import ExitCode, Status
from judge.verdict import Verdict
from runner import preparation
from runner.control.waiting import first_of
from runner.kept.channel import KeeperFolder
from runner.kept.copying import RunCopy
from runner.kept.playing import KeptGames
from runner.kept.server import Command, Server
from runner.play.engine import Engine
from runner.play.held_games import Reply, refusal
from runner.play.resting import idle_until
from runner.play.stage import Stage
from runner.play.watchdog import Watchdog
from runner.recording.folder import KEPT, RunFolder, write_json
from runner.rig.config import RigConfig
from runner.rig.interface import RigUnavailable
from runner.rig.live import provenance
from runner.stop_request import StopRequest
from runner.suite.executor import LocalExecutor
from runner.suite.job import Job, Run, SuiteScenario
from runner.suite.judging import judge_folder, try_reports
from runner.suite.outcome import SuiteOutcome
from runner.suite.schedule import Schedule
from runner.suite.summary import summary_data

IDLE_MINUTES = 30.0
STOP_POLL_SECONDS = 0.1
STEPS_DONE = "steps_done.json"
# The options that are settled when the games are first kept.
SETTLED = ("seed", "fault", "no_video", "checks")


class Refused(Exception):
    def __init__(self, code: ExitCode, why: str) -> None:
        super().__init__(why)
        self.code = code


class Order(NamedTuple):
    """The part of a file that a command asks for."""

    case: SuiteScenario
    first: int
    stop: int | None


class Keeper:
    def __init__(self, server: Server, first: Command) -> None:
        self.served: Command | None = first
        self._server, self._first = server, first
        self._games: KeptGames | None = None
        self._copy: RunCopy | None = None  # of the partial run that is being played
        self._ending = "they were released"

    def keep(self, stop: StopRequest) -> None:
        try:
            reply = self._run(stop)
        except Refused as refused:
            reply = refusal(refused.code, str(refused))
        except (RigUnavailable, OSError) as error:
            reply = refusal(ExitCode.RIG_UNAVAILABLE, f"the rig is unavailable: {error}")
        if self.served:
            self.served.answer(*reply, is_last=True)

    def _run(self, stop: StopRequest) -> Reply:
        options = self._first.options
        self._config = config = preparation.rig_config(options)
        if config and (options.seed is not None or options.fault):
            raise Refused(ExitCode.BAD_USAGE, "--seed and --fault are for the simulated rig")
        self._around = preparation.rig_file_around(config)
        own_steps = preparation.load_own_code(options, self._around)
        self._setup = preparation.rig_setup(options, config, self._around, own_steps)
        self._order = self._order_of(self._first)
        self._job = Job(self._order.case, main_steps=self._serve)
        self._executor = executor = LocalExecutor(self._setup, quiet=options.quiet)
        self._folder = KeeperFolder(config)
        with ExitStack() as held:
            if config:
                from runner.kept.orphans import orphan_watch

                held.enter_context(orphan_watch(config.state))
            held.enter_context(closing(executor))
            held.enter_context(stop.handled_by(executor.interrupt))
            executor.open()
            executor.play(self._job, self._new_record)
        return self._conclude(is_heard=bool(self.served) and not stop.reason)

    def _new_record(self) -> Path:
        """The rig has been taken and checked by now, so other commands may come."""
        out, name = self._setup.settings.out, self._job.case.name
        self._record = RunFolder.create(out / KEPT, name, 1, datetime.now()).path
        self._folder.leave_note(**self._server.contact, pid=os.getpid(), rig=_kind(self._config))
        return self._record

    async def _serve(self, engine: Engine, stage: Stage) -> None:
        """Returns when the games are to be released. The run then goes on with its cleanup."""
        self._games = games = KeptGames(engine, stage)
        command, commands = self._first, self._server.commands
        reply = await self._play(games, command, self._order)
        while reply and not stage.ended.is_set():
            self._write_steps_done(games)
            self.served = None
            command.answer(*reply)
            end = time.monotonic() + 60 * IDLE_MINUTES
            await idle_until(lambda: not commands.empty() or time.monotonic() > end)  # noqa: B023
            if commands.empty():
                self._ending = f"they were released after {IDLE_MINUTES:g} idle minutes"
                await games.release()
                return
            self.served = command = commands.get()
            Watchdog(stage).look_for_deaths()
            try:
                reply = None if stage.ended.is_set() else await self._obey(games, command)
            except Refused as refused:
                reply = refusal(refused.code, str(refused))
            except (RigUnavailable, OSError) as error:
                reply = refusal(ExitCode.RIG_UNAVAILABLE, f"the rig is unavailable: {error}")

    async def _obey(self, games: KeptGames, command: Command) -> Reply | None:
        """None if the command ends the games."""
        options = command.options
        os.chdir(command.cwd)
        self._executor.quiet = options.quiet
        if options.rig or options.files:
            self._refuse_another_rig(games, command)
        if options.release:
            await games.release()
            return None
        if options.from_ is None:
            work = games.evaluate(options.eval) if options.do is None else games.do(options.do)
            reply = await _unless_stopped(work, command)
            return reply or refusal(ExitCode.INCONCLUSIVE, "it was interrupted")
        order = await asyncio.to_thread(self._order_of, command)
        differences = [
            *games.differences(order.case.file, order.first, command.switches),
            *self._changed_options(command),
            *_rebuilt(games.stage, preparation.rig_config(options)),
        ]
        if differences:
            lines = "".join(f"\n  {each}" for each in differences)
            why = f"the kept games do not fit this run:{lines}\nEnd them with `runner --release`"
            raise Refused(ExitCode.RIG_UNAVAILABLE, why)
        return await self._play(games, command, order)

    def _refuse_another_rig(self, games: KeptGames, command: Command) -> None:
        if _kind(preparation.rig_config(command.options)) != (kind := games.stage.rig.kind):
            why = f"the kept games are on the {kind} rig; to use them, give --rig {kind}"
            raise Refused(ExitCode.RIG_UNAVAILABLE, why)

    def _changed_options(self, command: Command) -> Iterator[str]:
        for name in SETTLED:
            given, was = (getattr(each.options, name) for each in (command, self._first))
            if given and given != (self._setup.seed if name == "seed" else was):
                yield f"--{name.replace('_', '-')} is not as it was when they were kept"

    def _order_of(self, command: Command) -> Order:
        options = command.options
        preparation.withdraw_earlier_results(options)
        if (config := preparation.rig_config(options)) and config.seats:
            why = (
                "games can be kept only on this PC, and the rig file has `seats` on "
                f"{', '.join(config.seats)}. Play the whole file, or give --rig a file without them"
            )
            raise Refused(ExitCode.BAD_USAGE, why)
        selection = preparation.select_files(options, self._config, self._around)
        if selection.refused:
            raise Refused(ExitCode.FAILED, f"{', '.join(selection.refused)} cannot be played")
        try:
            first = preparation.step_number(selection, "--from", options.from_) or 0
            stop = preparation.step_number(selection, "--until", options.until)
        except ValueError as error:
            raise Refused(ExitCode.BAD_USAGE, str(error)) from None
        if len(selection.files) > 1:
            raise Refused(ExitCode.BAD_USAGE, "kept games play one FILE at a time")
        if stop is not None and stop <= first:
            raise Refused(ExitCode.BAD_USAGE, f"--until must name a step after step {first}")
        return Order(SuiteScenario.of(selection.files[0]), first, stop)

    async def _play(self, games: KeptGames, command: Command, order: Order) -> Reply | None:
        (case, first, stop), options, self._order = order, command.options, order
        self._copy = copy = RunCopy(games.stage, case, options.out or self._setup.settings.out)
        await _unless_stopped(games.play(case.file, case.source, first, stop), command)
        if not options.keep or games.stage.ended.is_set():
            return None
        await games.rest()
        await games.stage.camera.finish()
        await games.stage.hash_protected_files()
        copy.write()
        self._copy = None
        verdict = await asyncio.to_thread(self._report, copy.folder)
        if verdict.changed_files:  # nothing more may be played
            await games.release()
            return None
        games.show_whole_logs()
        if not options.quiet:
            say("The games are kept. Use --from, --do or --eval, and end them with --release")
        return _reply(case, copy.folder, verdict)

    def _write_steps_done(self, games: KeptGames) -> None:
        if (document := games.steps_done())["steps"]:
            write_json(self._record / STEPS_DONE, document)

    def _report(self, folder: Path) -> Verdict:
        verdict = judge_folder(folder, self._job, _kind(self._config))
        page = try_reports(verdict, folder)
        if self.served and self.served.options.quiet:
            show_headline(verdict)
        else:
            show_verdict(verdict)
            say(f"report: {page}\nsteps done: {self._record / STEPS_DONE}")
        return verdict

    def _conclude(self, *, is_heard: bool) -> Reply:
        """Judge how it ended. If nobody is listening, the next command is told."""
        folder = self._record
        if self._copy:
            self._copy.write()
            folder = self._copy.folder
        if self.served and self.served.options.release:
            verdict = judge_folder(folder, self._job, _kind(self._config))
            try_reports(verdict, folder)
            reply = _released(verdict, folder)
        else:
            verdict = self._report(folder)
            reply = _reply(self._order.case, folder, verdict)
        reason = self._games and self._games.stage.end_reason
        problem = str(verdict.problems[0]) if verdict.problems else ""
        causes = [reason.message if reason else self._ending, problem, f"see {folder}"]
        is_news = not is_heard and verdict.status not in (Status.PASS, Status.INCONCLUSIVE)
        code = verdict.status.exit_code if is_news else None
        self._folder.leave_note(ending="; ".join(filter(None, dict.fromkeys(causes))), code=code)
        return reply


def _kind(config: RigConfig | None) -> str:
    return "live" if config else "simulated"


def _reply(case: SuiteScenario, folder: Path, verdict: Verdict) -> Reply:
    """It is that of a suite of one run."""
    schedule = Schedule([case], 1, 0, [Run(Job(case), folder, verdict)])
    outcome = SuiteOutcome(folder.parent, schedule, {}, verdict.evidence.header.rig, ended=True)
    return Reply(outcome.exit_code, summary_data(outcome, with_reports=True) | {"partial": True})


def _released(verdict: Verdict, folder: Path) -> Reply:
    """Only the cleanup and the protected files were judged, so this gives no verdict."""
    answer = {"ok": not verdict.problems, "released": True, "record": str(folder)}
    for warning in verdict.warnings:
        say(f"warning: {warning}", "yellow")
    if verdict.problems:
        answer["error"] = why = "; ".join(map(str, verdict.problems))
        say(f"The games are released, but: {why}", COLOURS[verdict.status])
    else:
        say("The games are released. This is no verdict on the scenario")
    say(f"their record: {folder}")
    return Reply(verdict.status.exit_code, answer)


def _rebuilt(stage: Stage, config: RigConfig | None) -> Iterator[str]:
    kept = stage.evidence().header.build.get("files", {})
    for name, now in provenance.describe(config)["files"].items() if config else ():
        if now["sha256"] != kept[name]["sha256"]:
            yield f"the build's {name} has changed: {now['path']}"


async def _unless_stopped[T](work: Coroutine[Any, Any, T], command: Command) -> T | None:
    """Ctrl-C ends the command, and leaves the games."""

    async def stopped() -> None:
        while not command.is_stopped:
            await asyncio.sleep(STOP_POLL_SECONDS)

    results: list[T] = []

    async def worked() -> None:
        results.append(await work)

    await first_of(worked(), stopped())
    return results[0] if results else None
