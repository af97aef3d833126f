"""Build a scenario in Python. Each step is a method that takes the step's declared fields."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, Concatenate

from scenarios.builder import formula
from scenarios.builder.files import SCHEMA_FILE, as_text, write_schema
from scenarios.builder.formula import Formula
from scenarios.declaration import to_json
from scenarios.format.loading import parse_scenario
from scenarios.format.scenario import Scenario
from scenarios.format.step import Check, Step
from scenarios.format.steps import (
    combat,
    control,
    downing,
    evidence,
    games,
    ledgers,
    movement,
    piloting,
    recovery,
    sync,
)

HOST, FRIEND = BOTH = (0, 1)


def _step[**P](kind: Callable[P, Step]) -> Callable[Concatenate[Plan, P], None]:
    def method(plan: Plan, /, *args: P.args, **fields: P.kwargs) -> None:
        plan.add(kind(*args, **fields))

    method.__doc__ = kind.__doc__
    return method


def _on_seat[**P](kind: Callable[P, Step]) -> Callable[Concatenate[Plan, int, P], None]:
    def method(plan: Plan, seat: int, /, *args: P.args, **fields: P.kwargs) -> None:
        plan.add(replace(kind(*args, **fields), instance=seat))

    method.__doc__ = kind.__doc__
    return method


class Plan:
    def __init__(self, name: str, description: str = "", **settings: Any) -> None:
        """`settings` are the scenario's other top-level fields, such as `player_defaults`."""
        self.name = name
        self._top = Scenario((), name, description, **settings)
        self._sections: dict[str, list[dict[str, Any]]] = {"steps": [], "cleanup": []}
        self._section, self._in_setup = "steps", False
        self._names: set[str] = set()

    def add(self, *steps: Step) -> None:
        for step in steps:
            if isinstance(step, type):
                raise TypeError(f"{step.__name__} is a class; call it, as in {step.__name__}()")
            marked = replace(step, setup=True) if self._in_setup else step
            self._sections[self._section].append(marked.as_written())

    launch = _on_seat(games.Launch)
    boot = _on_seat(games.Boot)
    warp = _on_seat(games.Warp)
    relay = _step(games.Relay)
    runtime = _on_seat(games.Runtime)
    runtime_stop = _on_seat(games.RuntimeStop)
    hang_check = _on_seat(games.HangCheck)
    protect = _on_seat(games.Protect)
    crash = _on_seat(games.Crash)
    freeze = _on_seat(games.Freeze)

    wait = _step(control.Wait)
    wait_until = _step(control.WaitUntil)
    assert_ = _step(control.Assert)
    measure = _step(control.Measure)
    checkpoint = _step(control.Checkpoint)
    kh2ctl = _on_seat(control.Kh2ctl)

    input = _on_seat(combat.Input)
    press = _on_seat(combat.Press)
    place = _on_seat(combat.Place)
    hit_clone = _on_seat(combat.HitClone)
    walk_to = _on_seat(movement.WalkTo)
    wander = _step(movement.Wander)
    fight = _step(combat.Fight)
    hit_all = _on_seat(combat.HitAll)
    clear_host_enemies = _step(combat.ClearHostEnemies)
    test_enemy_hp = _on_seat(combat.LowerEnemyHp)
    hp_assist = _step(combat.HpAssist)

    capture = _on_seat(evidence.Capture)
    clip = _on_seat(evidence.Clip)
    clip_wait = _step(evidence.ClipWait)
    progress_snapshot = _step(evidence.ProgressSnapshot)
    open_window = _step(evidence.OpenWindow)
    close_window = _step(evidence.CloseWindow)
    record = _step(evidence.RecordStart)
    record_stop = _step(evidence.RecordStop)
    coop_verdict = _step(evidence.CoopVerdict)
    transition_check = _step(sync.TransitionCheck)
    statehash_check = _step(sync.StatehashCheck)

    avatar_stall = _step(recovery.AvatarStall)
    friend_heartbeat_pause = _step(recovery.FriendHeartbeatPause)
    forced_resync = _step(recovery.ForcedResync)
    native_enemy_census = _step(recovery.NativeEnemyCensus)
    forced_resync_evidence = _step(recovery.ForcedResyncEvidence)
    progress_hash_control = _step(recovery.ProgressHashControl)
    enemy_hash_control = _step(recovery.EnemyHashControl)

    downed_kill = _on_seat(downing.DownedKill)
    revive_guard = _step(downing.ReviveGuard)
    owner_downs = _step(downing.OwnerDowns)
    press_continue = _on_seat(downing.PressContinue)

    stats_mark = _step(ledgers.StatsMark)
    hp_ledger = _step(ledgers.HpLedgerStep)
    target_ledger = _step(ledgers.TargetLedgerStep)

    pilot = _on_seat(piloting.Pilot)
    pilot_wait = _step(piloting.PilotWait)

    def unique(self, name: str) -> str:
        """`name`, or `name_2` and so on if this has given it out before."""
        names = (name if number == 1 else f"{name}_{number}" for number in count(1))
        self._names.add(fresh := next(each for each in names if each not in self._names))
        return fresh

    def save(self, name: str, value: str) -> Formula:
        """Store a value now, and give the formula that reads it back."""
        self.add(control.Save(name, value))
        return formula.saved(name)

    def observe(self, name: str, rows: evidence.Rows = evidence.PERSONAL_ROWS) -> str:
        """Record a moment, and give its name."""
        self.add(evidence.Observe(name, rows))
        return name

    def lines_to_come(self, name: str, text: str, *seats: int, count: int = 1) -> Formula:
        """A formula that is true once each seat has logged `count` more lines with this text."""
        counts = [formula.log_count(text, seat) for seat in seats]
        return formula.all_of(*(now >= self.save(self.unique(name), now) + count for now in counts))

    def check(self, *checks: Check) -> None:
        self.add(*checks)

    def require(self, *checks: Check) -> None:
        """Preconditions: unless they hold, the checks after them are inconclusive."""
        with self.setup():
            self.add(*checks)

    def film(self, name: str, seconds: float) -> None:
        """Start a background clip of each seat."""
        for seat in BOTH:
            self.clip(seat, name, seconds, background=True)

    @contextmanager
    def window(self, name: str, rows: evidence.Rows = evidence.PERSONAL_ROWS) -> Iterator[str]:
        self.open_window(name, rows)
        yield name
        self.close_window(name)

    @contextmanager
    def setup(self) -> Iterator[None]:
        """A failure of these steps is inconclusive, and not the mod's."""
        earlier, self._in_setup = self._in_setup, True
        yield
        self._in_setup = earlier

    @contextmanager
    def cleanup(self) -> Iterator[None]:
        """These steps run last, even after a failure."""
        earlier, self._section = self._section, "cleanup"
        yield
        self._section = earlier

    def document(self) -> dict[str, Any]:
        """The scenario as JSON data. Raises InvalidScenario if a file of it would be refused."""
        top = {key: value for key, value in to_json(self._top).items() if key != "steps"}
        sections = {key: steps for key, steps in self._sections.items() if steps or key == "steps"}
        document = {"$schema": SCHEMA_FILE, **top, **sections}
        parse_scenario(document, self.name)
        return document

    def write(self, folder: Path | str = ".") -> Path:
        """Write `<name>.json`, and the schema that it points editors to."""
        path, text = Path(folder) / f"{self.name}.json", as_text(self.document())
        write_schema(path.parent)
        path.write_text(text, encoding="utf-8", newline="\n")
        return path
