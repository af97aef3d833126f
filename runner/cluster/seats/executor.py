"""Play each run here, on a rig whose seats are on the workers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from runner.cluster.endpoint import Endpoint
from runner.cluster.remote_executor import RemoteExecutor, remote_executors
from runner.cluster.seats.pc_link import PcLink
from runner.cluster.seats.rig import SeatsRig
from runner.cluster.seats.served_rig import RunFacts
from runner.control.network import HOST_ROLE
from runner.recording.digests import ProtectedPaths
from runner.requirements import needs_of
from runner.rig.interface import RigError, RigUnavailable
from runner.suite.executor import Executor, ExecutorLost, LocalExecutor, RigIdentity, RigSetup
from runner.suite.job import Job
from scenarios.format.steps.games import Launch, Runtime
from scenarios.suggestion import suggest


class SeatsExecutor(LocalExecutor):
    def __init__(self, setup: RigSetup, workers: Sequence[RemoteExecutor], *, quiet: bool) -> None:
        super().__init__(setup, quiet=quiet)
        self._workers = workers

    def open(self) -> RigIdentity:
        identities = on_each(self._workers, RemoteExecutor.open)
        self._pcs = [self._held.enter_context(closing(pc)) for pc in on_each(self._workers, PcLink)]
        theirs, ours = self._pcs[0].settings, self._settings
        self._settings = replace(
            ours,
            clips=theirs.clips if ours.clips else None,
            overrides=theirs.overrides,
            lines=(*theirs.lines, *ours.lines),
            waive={**theirs.waive, **ours.waive},
            protected=PathsOnEachPc(self._pcs),
        )
        self._first_files = identities[0].build["files"]
        setups = " ".join([self._setup.digest(), *(rig.setup for rig in identities)])
        return RigIdentity("live", setups, identities[0].build)

    def _rig_for(self, job: Job) -> SeatsRig:
        pcs, steps = self._pcs, job.case.file.scenario.all_steps
        if (games := sum(isinstance(step, Launch) for step in steps)) > len(pcs):
            raise RigUnavailable(f"{job.case.name} has {games} seats, and --seats names {len(pcs)}")
        hosts = (s.instance for s in steps if isinstance(s, Runtime) and s.role == HOST_ROLE)
        host = pcs[next(hosts, 0)]
        game_films = self._settings.clips in ("auto", "game")
        needs = needs_of(job.case.file, self._settings.out, game_films=game_films)

        def begin(pc: PcLink) -> Any:
            ports = needs.relay_ports if pc is host else ()
            return pc.ask("begin_run", needs.programs, ports, needs.clip_seconds_at_once)

        facts: dict[PcLink, RunFacts] = dict(zip(pcs, on_each(pcs, begin), strict=True))
        for problem in differences({pc: each.build for pc, each in facts.items()}):
            raise RigUnavailable(problem)
        return SeatsRig(facts, host)


class PathsOnEachPc(ProtectedPaths):
    """Each PC hashes its own."""

    def __init__(self, pcs: Sequence[PcLink]) -> None:
        super().__init__([Path(root) for pc in pcs for root in pc.settings.protected])
        self._pcs = [pc for pc in pcs if pc.settings.protected]

    def baseline(self) -> dict[str, str]:
        return self._ask(None)

    def hash(self, *, thorough: bool) -> dict[str, str]:
        self.was_thorough = thorough
        return self._ask(thorough)

    def _ask(self, thorough: bool | None) -> dict[str, str]:
        answers = on_each(self._pcs, lambda pc: (pc.name, pc.ask("hash_protected", thorough)))
        return {f"{pc}: {name}": digest for pc, files in answers for name, digest in files.items()}


def on_each[Pc: (PcLink, RemoteExecutor), Answer](
    pcs: Sequence[Pc], ask: Callable[[Pc], Answer]
) -> list[Answer]:
    """Ask all at once. Raises RigUnavailable, naming a PC that could not answer."""

    def named(pc: Pc) -> Answer:
        try:
            return ask(pc)
        except (RigError, ExecutorLost) as error:
            raise RigUnavailable(f"{pc.name}: {error}") from None

    with ThreadPoolExecutor() as threads:
        return list(threads.map(named, pcs))


def differences(builds: Mapping[PcLink, Mapping[str, Any]]) -> Iterator[str]:
    (first, build), *others = builds.items()
    for pc, its in others:
        files = its["files"].items()
        if names := [n for n, file in files if file["sha256"] != build["files"][n]["sha256"]]:
            yield (
                f"{first.name} and {pc.name} have different builds of: {', '.join(names)}. "
                "Copy one build to both"
            )
        if pc.settings.overrides != first.settings.overrides:
            yield (
                f"{first.name} and {pc.name} differ in the `addresses`, `channel_versions` or "
                "`player_defaults` of their rig.yaml"
            )


@contextmanager
def seated_workers(endpoint: Endpoint, names: Sequence[str]) -> Iterator[list[RemoteExecutor]]:
    with remote_executors(endpoint, video=True, for_seats=True) as workers:
        by_name = {worker.name: worker for worker in workers}
        for name in names:
            if name not in by_name:
                raise RigUnavailable(f"{endpoint} has no worker {name!r}; {suggest(name, by_name)}")
        yield [by_name[name] for name in names]


@contextmanager
def seats_executor(
    endpoint: Endpoint, names: Sequence[str], setup: RigSetup, *, quiet: bool
) -> Iterator[Sequence[Executor]]:
    with ExitStack() as held:
        workers = held.enter_context(seated_workers(endpoint, names))
        yield [held.enter_context(closing(SeatsExecutor(setup, workers, quiet=quiet)))]
