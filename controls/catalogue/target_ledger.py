"""Have a boss choose a seat that it must not, or hit one in a way that the game would not."""

from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import inserted, set_fields, with_fields, without
from controls.spoiling.not_applicable import need
from judge.checks.ledgers import choices, downs, rounds
from judge.checks.ledgers.choices import BossChoices, boss_choices
from judge.checks.ledgers.downs import DownSpell, down_spells
from judge.checks.ledgers.stretch import FRIEND, Stretch
from judge.evidence.lines.downs import Down
from judge.evidence.lines.grammar import read
from judge.evidence.lines.targeting import MirrorHit
from judge.evidence.lines.traces import HitWitness
from judge.evidence.model import Evidence

EVERY_CANDIDATE = 7


def _boss(case: Case) -> BossChoices:
    bosses = boss_choices(case.check, case.evidence)
    return need([boss for boss in bosses if isinstance(boss, BossChoices)])[-1]


def _round(case: Case, side: int) -> Stretch:
    return need([stretch for stretch, seat in _boss(case).rounds if seat == side])[0]


def _down(case: Case) -> DownSpell:
    """One of the seat's, with a choice in it."""
    spells = down_spells(_boss(case))
    return need([down for down in spells if down.side == case.seat and down.excluded])[0]


def _late_tick(down: DownSpell) -> int:
    tick = need(down.start.tick_ms) + round(down.boss.delivery_ms) + 1
    need(down.end.tick_ms is None or tick < down.end.tick_ms)
    return tick


@control("the boss chooses a candidate that is not valid", choices.chosen_candidate_is_valid)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _boss(case).choices[:1], target=0, owner=0, valid=2)


@control("the boss never chooses", choices.boss_makes_a_choice, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    need(case.check.object_id is not None)
    return without(case.evidence, _boss(case).choices)


@control("the friend is two candidates", choices.friend_is_one_candidate)
def _(case: Case) -> Evidence:
    choice = need(_boss(case).naming(FRIEND))[-1]
    other = set_fields(choice.line.text, target=3 - choice.target, valid=EVERY_CANDIDATE)
    return inserted(case.evidence, choice.line, other)


@control("the boss never chooses the {seat}", rounds.rounds_seat_is_chosen)
def _(case: Case) -> Evidence:
    _round(case, case.seat)
    return with_fields(case.evidence, _boss(case).naming(case.seat), target=-1)


@control("the {seat} loses HP with no reaction", rounds.rounds_seat_is_hit_natively)
def _(case: Case) -> Evidence:
    _round(case, case.seat)
    return with_fields(case.evidence, read(case.game.log, HitWitness), motion="0->0")


@control("no hit on the {seat} is witnessed", rounds.rounds_seat_is_hit_natively, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    _round(case, case.seat)
    return without(case.evidence, read(case.game.log, HitWitness))


@control("the friend's boss attacks by itself", rounds.rounds_seat_is_hit_natively)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, read(_round(case, FRIEND).friend, MirrorHit), driven=0)


@control("the boss chooses the downed {seat}", downs.no_downed_seat_is_chosen)
def _(case: Case) -> Evidence:
    down = _down(case)
    chosen = {"target": down.boss.candidate(case.seat), "owner": case.game.slot}
    fields = chosen | {"valid": EVERY_CANDIDATE, "tickMs": _late_tick(down)}
    return with_fields(case.evidence, down.excluded[:1], **fields)


@control("the downed {seat} stays a candidate", downs.downed_seat_is_no_candidate)
def _(case: Case) -> Evidence:
    need(case.check.downs)
    down = _down(case)
    return with_fields(case.evidence, down.excluded, valid=EVERY_CANDIDATE, tickMs=_late_tick(down))


@control("the {seat} never goes down", downs.each_seat_goes_down, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return without(case.evidence, read(need(_boss(case).downs).of(case.seat), Down))
