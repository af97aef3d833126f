"""`hp-ledger`: there is one boss, and the friend's copy of it has no mind of its own."""

from judge.checks.ledgers.fight import NEEDS_TRACES, BossFight, boss_fights
from judge.checks.ledgers.stretch import FRIEND, HOST, SIDES
from judge.checks.rules import Objections, asked, precondition
from judge.evidence.lines.bosses import (
    CopyBound,
    CopyCounters,
    CopyRetired,
    CopyRun,
    EnemyScaled,
    RoomScaled,
    TakeOver,
)
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.samples import samples_of_object
from judge.evidence.lines.sync import FriendArrived, HostArrived
from judge.evidence.lines.traces import TRACE_TAG
from judge.evidence.log import Log
from judge.finding import Cause, failed, inconclusive
from scenarios.format.checks import HpLedger

PARTY_SIZES = (2, 3)


@precondition(boss_fights, HpLedger)
def hits_are_traced(fight: BossFight) -> Objections:
    """Both games log hit traces."""
    for game in fight.games:
        if not game.log.last_number(TRACE_TAG):
            yield inconclusive(f"the {game.name} logs no hit traces; {NEEDS_TRACES}", Cause.SETUP)


@precondition(boss_fights, HpLedger)
def boss_has_one_life(fight: BossFight) -> Objections:
    """The host's samples have one epoch, netId and actor, from before the window until after."""
    lives = {(it.epoch, it.net_id, it.actor): it.line for it in reversed(fight.samples)}
    if len(lives) == 1:
        return
    if read(between(fight.judged(HOST), None, fight.settled.line), HostArrived):
        message = "the host loaded a room during the ledger, so its samples are of two fights"
        yield inconclusive(message, Cause.SETUP, lives.values())
    else:
        named = (f"epoch {epoch} netId {net_id} at {actor:X}" for epoch, net_id, actor in lives)
        yield failed(f"the host sampled several bosses: {'; '.join(named)}", lives.values())


@precondition(boss_fights, HpLedger)
def copy_stays_bound(fight: BossFight) -> Objections:
    """The friend's copy is bound to that boss before the window, and stays so."""
    boss, copy = fight.start, fight.copy
    later = read(between(fight.judged(FRIEND), None, fight.friend_settled.line), CopyBound)
    for it in (copy, *fight.about_boss(later)):
        is_same = (it.epoch, it.selected, it.actor) == (boss.epoch, boss.net_id, copy.actor)
        if it.conflict or not is_same:
            bound = f"{it.actor:X} to netId {it.selected} of epoch {it.epoch}"
            expected = f"{copy.actor:X} to netId {boss.net_id} of epoch {boss.epoch}"
            conflict = ", in a conflict" if it.conflict else ""
            yield failed(f"the friend bound {bound}{conflict}; expected {expected}", it.line)


def _while_alive(fight: BossFight) -> Log:
    """The friend's lines in the window. A boss that has died is no longer driven."""
    window = fight.window.friend
    if all(loss.after > 0 for loss in fight.losses):
        return window
    living = [it.line for it in samples_of_object(window, fight.object_id) if it.hp > 0]
    return between(window, None, living[-1] if living else None)


@asked(boss_fights, HpLedger)
def copy_has_no_brain(fight: BossFight) -> Objections:
    """The host drives the copy throughout the window, and every call of its own AI is skipped."""
    window = _while_alive(fight)
    taken = fight.about_boss(read(fight.before_window(FRIEND), TakeOver))[-1:]
    runs: list[CopyRun] = [*read(window, TakeOver), *read(window, CopyCounters)]
    runs = fight.about_boss(runs)
    for run in (*taken, *runs):
        if (run.net_id, run.actor) != (fight.start.net_id, fight.copy.actor):
            other = f"{run.actor:X} (netId {run.net_id})"
            yield failed(f"the friend drives {other}, which is not its copy of the boss", run.line)
    for run in runs:
        if not run.running or run.updates != run.skips or run.no_brain:
            counters = f"updates={run.updates} skips={run.skips} noBrain={run.no_brain}"
            message = "the friend's boss was not driven by the host alone"
            yield failed(f"{message}: running={run.running} {counters}", run.line)
    for retired in fight.about_boss(read(window, CopyRetired)):
        yield failed("the friend stopped driving its boss in the window", retired.line)
    if not taken:
        yield inconclusive("the friend had not taken its boss over before the window")
    elif not runs:
        message = "the friend logged no `[enemy-mirror] actor` line of the boss in the window"
        yield inconclusive(f"{message}; put a `stats_mark` in it")


@asked(boss_fights, HpLedger)
def boss_is_scaled_for_the_party(fight: BossFight) -> Objections:
    """The room and the boss were scaled for more than one player, and hits see that maximum HP."""
    boss, log = fight.start, fight.before_window(HOST)
    earlier = [it.line for it in read(log, HostArrived) if it.epoch < boss.epoch]
    log = between(log, earlier[-1] if earlier else None, None)
    rooms = read(log, RoomScaled)
    scales = [it for it in fight.about_boss(read(log, EnemyScaled)) if it.actor == boss.actor]
    if not (rooms and scales):
        yield inconclusive("the host's log does not show the boss's HP being scaled")
        return
    room, scale = rooms[-1], scales[-1]
    joined = read(fight.friend.log, FriendArrived)[:1]
    if room.players == scale.players == 1 and joined and joined[0].epoch == boss.epoch:
        yield inconclusive("the friend joined after the boss was scaled", Cause.SETUP, room.line)
    elif room.players != scale.players or room.players not in PARTY_SIZES:
        counts = f"the room for {room.players} player(s), and the boss for {scale.players}"
        yield failed(f"the host scaled {counts}", (room.line, scale.line))
    for side in SIDES:
        for hit in fight.hits_on_boss(fight.judged(side)):
            if hit.max_hp != scale.new_max:
                seen = f"hit {hit.seq} in the {fight.games[side].name}'s game"
                message = f"{seen} saw a maximum of {hit.max_hp} HP; expected {scale.new_max}"
                yield failed(message, (hit.line, scale.line))
