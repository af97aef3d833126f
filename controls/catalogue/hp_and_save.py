"""Change HP and SAVE bytes across a window."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from controls.catalogue import forgeries
from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import appended
from controls.spoiling.not_applicable import NotApplicable, need
from controls.spoiling.records import (
    SPARE_ADDRESS,
    aided,
    flipped,
    with_actors,
    with_calls,
    with_samples,
    with_save,
    without_samples,
)
from judge.checks import hp, save_identity
from judge.checks.hp import CLONE, OWN
from judge.checks.spans import Span, dealt_hits, spans
from judge.evidence.budgets import HP_LOSSES
from judge.evidence.model import Evidence
from judge.evidence.records import Call, Sample
from scenarios.game.objects import DUAL_WIELD, Actor, address_of
from scenarios.game.save import CHARACTERS, FORMS, form_row

NAMED_BYTES = {
    CHARACTERS.offset + 0x10: CHARACTERS,
    CHARACTERS.offset + CHARACTERS.length - 1: CHARACTERS,
    FORMS.offset: FORMS,
    form_row(DUAL_WIELD.form) + 2: FORMS,
}


class Watched(NamedTuple):
    span: Span
    address: int
    lowest_hp: int


def _watched(case: Case) -> Watched:
    span, actor = spans(case.evidence, case.check.window)[0], case.check.actor
    if span.window:
        scene = case.game.scene(span.window.opened)
        named = [each for each in scene.actors if each["name"] == actor]
        first = need(
            scene.me if actor == OWN else need(scene.clones if actor == CLONE else named)[0]
        )
        address, before = address_of(first), first["hp"]
    else:
        address, before = (
            need([s for s in case.game.samples_of(what) if s.t <= edge.t])[-1].value
            for what, edge in (("own", span.end), ("hp", span.start))
        )
    return Watched(span, address, min(before, before + case.check.change))


def _logged_inside(case: Case, span: Span, *texts: str) -> Evidence:
    inside = case.game.log_during(span.start, span.end)
    return appended(case.evidence, inside, *texts, since_step=span.steps[1])


@control("HP ends 1 lower in the {seat}'s game", hp.changes_by_the_stated_amount, asserts=r"\bhp\b")
def _(case: Case) -> Evidence:
    span, address, lowest = _watched(case)

    def hurt(actors: Sequence[Actor]) -> list[Actor]:
        return [{**a, "hp": a["hp"] - 1} if address_of(a) == address else a for a in actors]

    first, last = span.steps
    if span.window:
        return with_actors(case.evidence, case.seat, [last], hurt)
    evidence = with_samples(case.evidence, Sample(span.end.t, case.seat, "hp", lowest - 1))
    last_hit = max(call.step or first for call in dealt_hits(evidence))
    try:
        return with_actors(evidence, case.seat, range(last_hit + 1, last + 1), hurt)
    except NotApplicable:  # no expression read the actors there
        return evidence


@control("the {seat}'s log shows a dip that is healed", hp.never_dips)
def _(case: Case) -> Evidence:
    span, address, lowest = _watched(case)
    return _logged_inside(case, span, forgeries.hp_loss(address, lowest - 1))


@control("the {seat}'s memory shows a dip that is healed", hp.never_dips)
def _(case: Case) -> Evidence:
    need(case.check.actor == OWN)
    span, _, lowest = _watched(case)
    midway = (span.start.t + span.end.t) / 2
    samples = (Sample(midway, case.seat, "hp", value) for value in (lowest - 1, lowest))
    return with_samples(case.evidence, *samples)


@control("the {seat} is attacked when no loss would be logged", hp.a_dip_would_show, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    span, address, _ = _watched(case)
    need(span.window and case.check.actor != CLONE)
    spending = [forgeries.hp_loss(SPARE_ADDRESS)] * HP_LOSSES.limit
    return without_samples(_logged_inside(case, span, *spending, forgeries.hit(address)), "hp")


@control("the {seat}'s game refuses a dealt hit", hp.dealt_hits_were_taken, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    span, address, _ = _watched(case)
    args = ("hit", "damage", "--victim", hex(address))
    step = next((call.step for call in dealt_hits(case.evidence) if not span.window), span.steps[0])
    return with_calls(case.evidence, Call(span.end.t, 0, step, case.seat, args, {"ok": False}))


@control("the {seat} is protected", hp.player_had_no_aid, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    need(case.check.actor == OWN)
    return aided(case.evidence, "protect", case.seat)


@control("the {seat}'s HP is being refilled", hp.player_had_no_aid, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    need(case.check.actor == OWN)
    return aided(case.evidence, "hp_assist", case.seat)


def _last_checkpoint(case: Case) -> int:
    if case.check.between:
        return max(case.evidence.moment(name).step for name in case.check.between)
    return spans(case.evidence, case.check.window)[0].steps[1]


def _byte_changed(offset: int, case: Case) -> Evidence:
    need(any(0 <= offset - row.offset < row.length for row in case.check.rows))
    step = _last_checkpoint(case)
    return with_save(case.evidence, case.seat, step, lambda at, data: flipped(data, offset - at))


for _offset, _range in NAMED_BYTES.items():
    _name = f"the {{seat}}'s SAVE+0x{_offset:X} changes"
    control(_name, save_identity.bytes_are_identical, asserts=_range.label)(
        partial(_byte_changed, _offset)
    )


@control("the last byte of the {seat}'s last range changes", save_identity.bytes_are_identical)
def _(case: Case) -> Evidence:
    row = case.check.rows[-1]
    return _byte_changed(row.offset + row.length - 1, case)


@control(
    "the {seat}'s SAVE is not read the second time", save_identity.both_ends_were_read, INCONCLUSIVE
)
def _(case: Case) -> Evidence:
    return with_save(case.evidence, case.seat, _last_checkpoint(case), lambda at, data: b"")
