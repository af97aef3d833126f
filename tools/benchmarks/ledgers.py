"""Both boss ledgers on long logs that are one fight from end to end."""

from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from runner.rig.simulated.game.species import AXEL
from runner.rig.simulated.mod.mod import Mod
from scenarios.builder import Plan, legs
from scenarios.game.switches import TRACE_HITS
from tools.benchmarks.commands import FIELD_LOOP, SEED
from tools.benchmarks.inputs import RECURRING, game_logs, simulated_run
from tools.benchmarks.processes import Command, median_seconds
from tools.benchmarks.rows import Row, shorter

HITS, MEGABYTES = 2000, 100
FIGHT_MS, FRAMES_BETWEEN_HITS = 100_000, 5
STRIKING_FRAMES = HITS // 2 * FRAMES_BETWEEN_HITS
HIT = b"[hittrace] event "


def _long_fight(folder: Path) -> Path:
    """A simulated run in which a much tougher Axel is struck by each seat, again and again."""
    plan, traced = Plan("long_fight", player_defaults=True), {TRACE_HITS: "1"}
    legs.two_seat_session(plan, traced, traced)
    legs.wait_for_release(plan, legs.route_to_axel(plan))
    plan.wait(FIGHT_MS)
    frame, frames_left = Mod.frame, dict[Mod, int]()

    def strike(mod: Mod) -> None:
        frame(mod)
        for enemy in mod.game.encounter.living:
            if enemy.species is AXEL and enemy.net_id:
                if mod.session.is_host and mod not in frames_left:
                    enemy.actor.status.hp = 2 * HITS
                left = frames_left[mod] = frames_left.get(mod, 300 + STRIKING_FRAMES) - 1
                if 0 <= left < STRIKING_FRAMES and left % FRAMES_BETWEEN_HITS == 0:
                    mod.player_strikes(enemy, attack_id=1, amount=1)

    with patch.object(Mod, "frame", strike):
        return simulated_run(plan.write(folder), folder, SEED)


def _grown(log: Path, grown: Path) -> Path:
    """Before each hit, the recent recurring lines are repeated, as `logs` pads its logs."""
    lines = log.read_bytes().splitlines(keepends=True)
    share = (MEGABYTES * 1e6 - log.stat().st_size) / sum(line.startswith(HIT) for line in lines)
    recent, owed = deque[bytes](maxlen=100), 0.0
    with grown.open("wb") as file:
        for line in lines:
            if line.startswith(RECURRING):
                recent.append(line)
            elif line.startswith(HIT):
                owed += share
                while owed > 0:
                    owed -= file.write(b"".join(recent))
            file.write(line)
    return grown


def ledger_commands(folder: Path) -> list[Command]:
    """The judge with both ledgers, and the baseline."""
    host, friend = (_grown(log, folder / log.name) for log in game_logs(_long_fight(folder)))
    judge: Command = ["-m", "judge", "--log", host, "--log", friend]
    checks = ["--check", "hp-ledger", "--check", "target-ledger"]
    return [[*judge, *checks], ["-c", FIELD_LOOP, host, friend]]


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        ledgers, loop = median_seconds(ledger_commands(Path(name)), Path(name), 5)
    what = f"Two {MEGABYTES} MB logs with {HITS:,} hits on a boss, both ledgers"
    return [shorter(what, ledgers, loop, "s", 3)]
