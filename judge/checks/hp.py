"""`hp`: an actor's HP over a window."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from judge.checks.aids import flag_value, on_team_zero, unassisted, unprotected
from judge.checks.games import RecordedGame, games
from judge.checks.rules import Objections, asked, each, precondition, summary, warning
from judge.checks.spans import Span, dealt_hits, spans
from judge.evidence.budgets import BOSS_HITS, HP_LOSSES, OTHER_HITS, is_spent
from judge.evidence.lines.grammar import read
from judge.evidence.lines.hits import DealtHit, Hit
from judge.evidence.log import Log
from judge.evidence.model import Evidence
from judge.evidence.records import Call
from judge.evidence.scene import Scene
from judge.finding import Cause, Concluded, Finding, Spot, failed, inconclusive, passed
from scenarios.format.checks import Hp
from scenarios.game.objects import BOSS_PREFIX, Actor, Team, address_of, is_live_enemy

OWN, CLONE = "own", "clone"


class WatchedActor(NamedTuple):
    """One actor through one span."""

    check: Hp
    game: RecordedGame
    span: Span
    address: int | None
    before: int
    after: int
    scenes: tuple[Scene, ...] = ()

    @property
    def is_own(self) -> bool:
        return self.check.actor == OWN or any(scene.own == self.address for scene in self.scenes)

    @property
    def subject(self) -> str:
        if self.check.actor == OWN:
            return f"the {self.game.name}'s own HP"
        return f"{self.check.actor} HP in the {self.game.name}'s game"

    @property
    def log(self) -> Log:
        return self.game.log_during(self.span.start, self.span.end)

    @property
    def hits_dealt(self) -> list[Call]:
        first, last = self.span.steps
        return [
            call
            for call in dealt_hits(self.game.evidence)
            if (call.seat, flag_value(call, "--victim")) == (self.game.seat, self.address)
            and first <= (call.step or 0) <= last
        ]


def _chosen(scene: Scene, actor: str) -> list[Actor]:
    if actor == OWN:
        return [scene.me] if scene.me else []
    return scene.clones if actor == CLONE else [a for a in scene.actors if a["name"] == actor]


def _sampled(check: Hp, game: RecordedGame, span: Span) -> WatchedActor:
    samples = game.samples_of("hp") if check.actor == OWN else []
    values = [[s.value for s in samples if s.t <= edge.t] for edge in (span.start, span.end)]
    if not values[0]:
        raise Concluded(inconclusive("the run has no window, and did not sample that HP"))
    owns = [sample.value for sample in game.samples_of("own") if sample.t <= span.end.t]
    return WatchedActor(check, game, span, owns[-1] if owns else None, values[0][-1], values[1][-1])


def _watches(check: Hp, game: RecordedGame, span: Span) -> Iterator[WatchedActor]:
    if not span.window:
        yield _sampled(check, game, span)
        return
    scenes = opened, closed = game.scene(span.window.opened), game.scene(span.window.closed)
    start, end = ({address_of(a): a["hp"] for a in _chosen(s, check.actor)} for s in scenes)
    if not start or opened.location != closed.location or not start.keys() <= end.keys():
        message = f"the {game.name}'s game did not hold `{check.actor}` at both ends of {span.name}"
        raise Concluded(inconclusive(message, Cause.SETUP, span.start.t))
    for address, before in start.items():
        yield WatchedActor(check, game, span, address, before, end[address], scenes)


def _watched_actors(check: Hp, evidence: Evidence) -> Iterator[WatchedActor | Finding]:
    stretches = spans(evidence, check.window)
    sources = product(games(evidence, check.seats), stretches)
    return each(sources, lambda source: _watches(check, *source))


@precondition(_watched_actors, Hp)
def player_had_no_aid(watch: WatchedActor) -> Objections:
    """A player whose HP is judged was neither on team 0 nor being refilled."""
    game, start, end = watch.game, watch.span.start.t, watch.span.end.t
    if watch.is_own:
        if any(scene.me and scene.me["team"] == Team.UNHITTABLE for scene in watch.scenes):
            yield on_team_zero(game, start, end)
        yield from unprotected(game, watch.address, start, end)
        yield from unassisted(game, start, end)


@precondition(_watched_actors, Hp)
def dealt_hits_were_taken(watch: WatchedActor) -> Objections:
    """The game carried out each `kh2ctl hit` on the actor."""
    for call in watch.hits_dealt:
        if not call.reply.get("ok"):
            yield inconclusive(f"the {watch.game.name}'s game refused a hit", Cause.SETUP, call.t)


def _failed(watch: WatchedActor, message: str, at: Spot) -> Finding:
    """Names each attacker whose [hit] line has a loss on its frame."""
    attackers = {h.frame: h.attacker for h in read(watch.log, Hit) if h.victim == watch.address}
    taken = Counter[str]()
    for loss in watch.game.losses(watch.log):
        if loss.actor == watch.address and loss.frame in attackers:
            taken[attackers[loss.frame]] -= loss.delta
    takers = (f"{name} took {lost}" for name, lost in taken.items())
    return failed("; ".join([message, *takers]), at)


@asked(_watched_actors, Hp)
def changes_by_the_stated_amount(watch: WatchedActor) -> Objections:
    """HP at the end, less HP at the start, is `change`."""
    change, seen = watch.check.change, watch.after - watch.before
    replied = [call.reply["hpAfter"] - call.reply["hpBefore"] for call in watch.hits_dealt]
    expected = f"expected {change:+}" if change else "expected no change"
    if replied and sum(replied) != change and watch.check.actor == CLONE:
        message = f"hits changed {watch.subject} by {sum(replied):+} during {watch.span.name}"
        yield failed(f"{message}; {expected}", at=watch.hits_dealt[0].t)
    elif seen != change and not seen and replied and watch.check.actor == CLONE:
        # Whether the mod resets a clone's HP from its owner's is not known.
        yield warning(f"{watch.subject} took its hits, and was back at {watch.after} at the end")
    elif seen != change:
        went = f"went from {watch.before} to {watch.after} during {watch.span.name}"
        changed = next((at for at, hp in _readings(watch) if hp != watch.before), watch.span.end.t)
        yield _failed(watch, f"{watch.subject} {went}; {expected}", changed)


def _readings(watch: WatchedActor) -> Iterator[tuple[Spot, int]]:
    for loss in watch.game.losses(watch.log):
        if loss.actor == watch.address:
            yield loss.line, loss.hp
    for hit in read(watch.log, DealtHit):
        if hit.victim == watch.address and not hit.status:
            yield hit.line, hit.hp
    span = watch.span
    start, end = span.window.opened.end if span.window else span.start, span.end
    for sample in watch.game.samples_of("hp") if watch.is_own else ():
        if start.t < sample.t <= end.t:
            yield sample.t, sample.value


@asked(_watched_actors, Hp)
def never_dips(watch: WatchedActor) -> Objections:
    """In between, HP is never below where it starts and where it should end."""
    floor = min(watch.before, watch.before + watch.check.change, watch.after)
    at, lowest = min(_readings(watch), key=lambda reading: reading[1], default=(0, floor))
    if lowest < floor:
        message = f"{watch.subject} dipped to {lowest} during {watch.span.name}"
        yield _failed(watch, f"{message}; it should stay at {floor} or more", at)


@asked(_watched_actors, Hp)
def a_dip_would_show(watch: WatchedActor) -> Objections:
    """A dip could not hide: HP was sampled, or `[hp]` lines were still logged, or no hit came."""
    sampled = watch.is_own and watch.game.samples_of("hp")
    if sampled or not is_spent(watch.log, HP_LOSSES):
        return
    foes = [actor for scene in watch.scenes for actor in scene.actors if is_live_enemy(actor)]
    is_player = watch.is_own or watch.check.actor == CLONE
    only_bosses = is_player and all(foe["name"].startswith(BOSS_PREFIX) for foe in foes)
    budgets = (BOSS_HITS,) if only_bosses else (BOSS_HITS, OTHER_HITS)
    attacked = any(hit.victim == watch.address for hit in read(watch.log, Hit))
    if attacked or any(is_spent(watch.log, budget) for budget in budgets):
        message = f"a dip in {watch.subject} would not show: the budget of [hp] lines is spent"
        yield inconclusive(message, at=watch.span.start.t)


@summary(Hp)
def _(check: Hp, evidence: Evidence) -> Finding:
    """Dips are looked for in the samples, and in `[hp]` and `[apply]` lines. Any loss fails, an
    enemy's hit too, and the message names the attacker where the log does. Put a window that
    should be quiet in a hold or an empty room.

    It is inconclusive (setup) if the actor is not there at both ends, if a hit was refused, or if
    it is a player's own body that was on team 0 or assisted. It warns if a clone took its hits, by
    `kh2ctl`'s replies, and was back at its old HP by the window's end.
    """
    judged = spans(evidence, check.window)
    did = f"changed by {check.change:+}" if check.change else "was unchanged"
    during = ", ".join(span.name for span in judged)
    told = f"{check.actor} HP {did} during {during}, with no dip"
    return passed(told, at=[span.start.t for span in judged])
