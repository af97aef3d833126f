"""What both targeting modes require: an enemy sent at a friend who can be hurt."""

from collections.abc import Iterator, Sequence

from judge.checks.aids import on_team_zero, seconds_hittable, unassisted
from judge.checks.games import RecordedGame, friend_games, games_that_log, host_game
from judge.checks.overdue import missing, ran_its_course
from judge.checks.rules import (
    Objections,
    asked,
    precondition,
    standing,
)
from judge.evidence.budgets import ASSIGNS, left_out
from judge.evidence.lines.consulted import cached_reading
from judge.evidence.lines.grammar import highest, latest, read
from judge.evidence.lines.hits import Hit
from judge.evidence.lines.targeting import (
    BOSS_TARGET,
    FORWARD_MODE,
    Assign,
    AuthoritySent,
    BossTarget,
    Forward,
    SearchSwap,
    TargetingConfigured,
    TargetingStopped,
    TargetStats,
)
from judge.evidence.log import Line, Log, Position
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive
from scenarios.format.checks import TargetForward, TargetMirror
from scenarios.game import log_marks
from scenarios.game.objects import ObjectType
from scenarios.game.switches import MIRROR

# An assigned enemy needs about this long to reach a friend and swing.
ATTACK_SECONDS = 5
# An [hp] line comes at most this long after its hit.
FRAMES_TO_LAND = 2
PLAYERS_AND_WEAPONS = ("P_", "W_")  # how their names start
LINES_WITH_EVERY_STATS_READ = 50_000  # several times the length of a run's log
HOST_COUNTERS = ("searches", "forwards", "forward_failed")
FRIEND_COUNTERS = ("vetoes", "owner_applied", "owner_refused")


def _counted(log: Log, names: Sequence[str]) -> dict[str, int]:
    """The `stats` counters only grow, so in a very long log the last line stands for the rest."""
    early = highest(log.until(Position(LINES_WITH_EVERY_STATS_READ)), TargetStats, names)
    last = latest(log, TargetStats)
    return {name: max(early[name], getattr(last, name, 0)) for name in names}


class Attack:
    def __init__(self, evidence: Evidence, friend: int, object_id: int | None = None) -> None:
        self.evidence, self.object_id = evidence, object_id
        self.host, self.friend = host_game(evidence), RecordedGame(evidence, friend)

    @cached_reading
    def host_counts(self) -> dict[str, int]:
        """Its cumulative counters, by its `stats` and `stop` lines."""
        stopped = highest(self.host.log, TargetingStopped, HOST_COUNTERS)
        counts = _counted(self.host.log, HOST_COUNTERS), stopped
        return {name: max(each[name] for each in counts) for name in HOST_COUNTERS}

    @cached_reading
    def friend_counts(self) -> dict[str, int]:
        return _counted(self.friend.log, FRIEND_COUNTERS)

    @property
    def assignments(self) -> list[Assign | BossTarget]:
        choices: list[Assign | BossTarget]
        choices = [*read(self.host.log, Assign), *read(self.host.log, BossTarget)]
        choices.sort(key=lambda choice: choice.line.number)
        to_friend = (choice for choice in choices if choice.owner == self.friend.slot)
        return [assign for assign in to_friend if self.object_id in (None, assign.object_id)]

    @property
    def forwards(self) -> list[Forward]:
        """Those that the host sent to this friend."""
        forwards = read(self.host.log, Forward)
        return [one for one in forwards if one.sent and one.owner == self.friend.slot]

    @property
    def since(self) -> float:
        """When the first enemy was sent at the friend."""
        return next((self.evidence.time_of(assign.line) for assign in self.assignments), 0) or 0

    @property
    def seconds_exposed(self) -> float:
        last = Line(self.friend.log.name, self.friend.log.end.lines + 1, "")
        own = self.friend.own_body_at(last)
        return seconds_hittable(self.friend, own, self.since, self.evidence.now.t)

    def never(self, message: str) -> Finding:
        """The finding for a missing result of an assignment: a failure only once it is overdue."""
        waited = ran_its_course(self.evidence) and self.seconds_exposed >= ATTACK_SECONDS
        at = [assign.line for assign in self.assignments[:1]]
        return missing(message, overdue=bool(at) and waited, at=at)


def host_mirrors(host: RecordedGame) -> bool | None:
    """Whether the host is in Mirror mode, or in Forward mode. None if nothing says."""
    modes = [configured.mirror for configured in read(host.log, TargetingConfigured)]
    if host.log.count(log_marks.MIRROR_ON) or host.switch(MIRROR) == "1":
        return True
    modes = modes or [advertised.mode for advertised in read(host.log, AuthoritySent)]
    return modes[0] != FORWARD_MODE if modes else None


def targeted_friends(evidence: Evidence, *, mirrored: bool) -> list[int]:
    """The seat of each friend, if the logs show targeting at work in that mode."""
    signs = log_marks.MIRRORED_HIT, log_marks.TARGET_ASSIGNED, BOSS_TARGET, log_marks.HIT_VETOED
    is_shown = games_that_log(evidence, *signs, *log_marks.SIGNS_OF_A_FORWARD)
    if not is_shown or bool(host_mirrors(host_game(evidence))) != mirrored:
        return []
    return [friend.seat for friend in friend_games(evidence)]


def attacks(check: TargetMirror | TargetForward, evidence: Evidence) -> Iterator[Attack | Finding]:
    wants_mirror = isinstance(check, TargetMirror)
    attack = Attack(evidence, check.friend, getattr(check, "object_id", None))
    mirrors = host_mirrors(attack.host)
    if mirrors is None and not wants_mirror and not read(attack.host.log, Forward):
        yield inconclusive("the host's log does not show Forward mode", Cause.SETUP)
    elif mirrors in (None, wants_mirror):
        yield attack
    else:
        yield inconclusive(f"the host is in {'Mirror' if mirrors else 'Forward'} mode", Cause.SETUP)


@precondition(attacks, TargetMirror, TargetForward)
def targeting_is_on(attack: Attack) -> Objections:
    """The host hooked the enemies' search."""
    log = attack.host.log
    used = any(read(log, kind) for kind in (Assign, BossTarget, Forward))
    if not used and not any(swap.ok for swap in read(log, SearchSwap)):
        yield inconclusive(
            "the host's log has no `search-swap ok=1`: targeting is off", Cause.SETUP
        )


@precondition(attacks, TargetMirror, TargetForward)
def friend_had_no_aid(attack: Attack) -> Objections:
    """Once targeted, the friend was off team 0 for a time, and its HP was not being refilled."""
    evidence, since = attack.evidence, attack.since
    if since < evidence.now.t and not attack.seconds_exposed:
        yield on_team_zero(attack.friend, since)
    yield from unassisted(attack.friend, since, evidence.now.t)


@asked(attacks, TargetMirror, TargetForward)
def an_enemy_is_assigned_to_the_friend(attack: Attack) -> Objections:
    """The host's search gave an enemy, of the stated kind, the friend's clone."""
    if attack.assignments:
        return
    log, kind = attack.host.log, f"enemy {attack.object_id or ''}".strip()
    message = f"the host assigned no {kind} to the {attack.friend.name}"
    to_friend = (assign for assign in read(log, Assign) if assign.owner == attack.friend.slot)
    if left_out(log, ASSIGNS) != 0 or any(assign.object_id is None for assign in to_friend):
        yield inconclusive(f"{message}, as far as its `assign` lines can show")
    elif not attack.host_counts["searches"] and read(log, Forward):
        yield inconclusive(f"the host forwarded a hit, but its log has no `assign` of that {kind}")
    elif not attack.host_counts["searches"]:
        yield inconclusive(f"{message}, and its `stats` count no enemy's search", Cause.SETUP)
    else:
        over = ran_its_course(attack.evidence) or bool(read(log, TargetingStopped))
        stats = latest(log, TargetStats)
        yield missing(message, overdue=over, at=[stats.line] if stats else [])


@standing(attacks, TargetMirror, TargetForward)
def clone_takes_no_damage(attack: Attack) -> Objections:
    """Enemies' hits on the friend's clone in the host's game are zeroed."""
    host = attack.host
    hits = read(host.log, Hit)
    by_players = {(h.frame, h.victim) for h in hits if h.attacker.startswith(PLAYERS_AND_WEAPONS)}
    for loss in host.losses(host.log):
        is_clone = loss.type == ObjectType.PLAYER and loss.actor in host.clones_at(loss.line)
        if is_clone and host.is_native(loss) and (loss.frame, loss.actor) not in by_players:
            yield failed(f"the clone in the host's game lost {-loss.delta} HP", at=loss.line)
            return
