from dataclasses import replace

import pytest

from judge.testing import (
    CLONE,
    FOE,
    FRIEND,
    HOST,
    OWN,
    actor,
    finding_of,
    mod_lines,
    outcome,
    scene,
    sound,
)
from scenarios.format.checks import HoldWindow, Hp, SaveIdentity
from scenarios.format.steps.evidence import ProgressSnapshot
from scenarios.game.objects import DUAL_WIELD
from scenarios.game.save import CHARACTERS, FORMS, INVENTORY, SaveRange

FROZEN = scene(
    sound.AXEL_ROOM, DUAL_WIELD, DUAL_WIELD, mask=0x1B, others=[actor("B_EX110", FOE, 345, 2, 3)]
)


def window(run=None, during=lambda run: None, before=FROZEN, after=None):
    """The friend's scene is `before`, then `after`."""
    run = run or sound.hold(sound.session())
    with run.window("w", [FROZEN, before], [FROZEN, after or before]):
        during(run)
    return run


def with_actor(address, **changes):
    actors = [a | changes if int(a["address"], 16) == address else a for a in FROZEN.actors]
    return replace(FROZEN, actors=actors)


def with_byte(offset):
    save = {
        span: bytes(at == offset for at in range(span.offset, span.offset + span.length))
        for span in FROZEN.save
    }
    return replace(FROZEN, save=save)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (window(), "pass"),
        (sound.admit(window()), "pass"),
        (window(sound.admitted()), "setup hold_outlasted_the_window"),
        (window(during=sound.admit), "setup hold_outlasted_the_window"),
        (window(sound.session()), "setup hold_began_first"),
        (window(sound.session(), sound.hold), "setup hold_began_first"),
        (
            sound.encounter(spoil=lambda _, __, seen: replace(seen, mask=3)),
            "setup frozen_at_both_ends",
        ),
        (sound.admitted(), "evidence"),
        (window().bare(), "evidence"),
    ],
)
def test_hold_window(run, expected):
    assert outcome(HoldWindow(), run) == expected


def clone_hit(run, **reply):
    run.call(
        FRIEND, "hit", "damage", "--victim", hex(CLONE), **{"hpBefore": 22, "hpAfter": 21} | reply
    )


def spent():
    return sound.hold(sound.session()).log(FRIEND, *[mod_lines.hp_loss(FOE)] * 40)


CLONE_HURT = Hp("w", "clone", -1, [FRIEND])
CLONE_UNHURT = Hp("w", "clone")


@pytest.mark.parametrize(
    ("check", "run", "expected"),
    [
        (Hp(), sound.encounter(), "pass"),
        (Hp(), window(after=with_actor(OWN, hp=21)), "fail changes_by_the_stated_amount"),
        (Hp(seats=[HOST]), window(after=with_actor(OWN, hp=21)), "pass"),
        (
            Hp(),
            window(during=lambda r: r.sample(FRIEND, hp=20).sample(FRIEND, hp=22)),
            "fail never_dips",
        ),
        (Hp(), window(during=lambda r: r.log(FRIEND, mod_lines.hp_loss())), "fail never_dips"),
        (Hp(), window().log(FRIEND, mod_lines.hp_loss()).sample(FRIEND, hp=19), "pass"),
        (Hp("w", "B_EX110", -4, [FRIEND]), window(after=with_actor(FOE, hp=341)), "pass"),
        (Hp("w", "M_EX010"), window(), "setup"),
        (CLONE_HURT, window(during=clone_hit, after=with_actor(CLONE, hp=21)), "pass"),
        (CLONE_HURT, window(), "fail changes_by_the_stated_amount"),
        (
            CLONE_HURT,
            window(during=lambda r: clone_hit(r, hpAfter=22)),
            "fail changes_by_the_stated_amount",
        ),
        (
            CLONE_HURT,
            window(during=lambda r: clone_hit(r, ok=False)),
            "setup dealt_hits_were_taken",
        ),
        (Hp(), window(before=with_actor(OWN, team=0)), "setup player_had_no_aid"),
        (Hp(), window(during=lambda r: r.aid("hp_assist", FRIEND)), "setup player_had_no_aid"),
        (Hp(), window(spent()), "pass"),
        (
            Hp(),
            window(spent(), lambda r: r.log(FRIEND, mod_lines.hit("B_EX110"))),
            "evidence a_dip_would_show",
        ),
        (CLONE_UNHURT, window(spent()), "pass"),
        (
            CLONE_UNHURT,
            window(spent(), lambda r: r.log(FRIEND, mod_lines.hit("B_EX110", CLONE))),
            "evidence a_dip_would_show",
        ),
        (Hp("other"), window(), "evidence"),
    ],
)
def test_hp(check, run, expected):
    assert outcome(check, run) == expected


def struck(*lines, victim=OWN, left=19):
    return window(
        sound.admitted(), lambda r: r.log(FRIEND, *lines), after=with_actor(victim, hp=left)
    )


BY_AXEL = mod_lines.hit("B_EX110"), mod_lines.hp_loss()
SHARED = mod_lines.hp_loss(CLONE, 500, 21), mod_lines.dealt_hit()


@pytest.mark.parametrize(
    ("check", "run", "ending"),
    [
        (Hp(), struck(*BY_AXEL), "B_EX110 took 3"),
        (Hp(), struck(*BY_AXEL, left=22), "22 or more; B_EX110 took 3"),
        (Hp(), struck(*SHARED, mod_lines.hit("B_EX110"), left=21), "expected no change"),
        (
            CLONE_UNHURT,
            struck(mod_lines.hit("M_EX020", CLONE), mod_lines.hp_loss(CLONE), victim=CLONE),
            "M_EX020 took 3",
        ),
    ],
)
def test_a_failure_names_who_took_the_hp(check, run, ending):
    finding = finding_of(check, run)
    assert finding.status == "fail"
    assert finding.message.endswith(ending)


def test_switching_protect_off_does_not_restore_the_team():
    def released():
        return sound.hold(sound.session()).aid("protect", FRIEND).aid("protect", FRIEND, on=False)

    restored = released().call(FRIEND, "poke", "--addr", OWN + 0x4DC, "--value", 1)
    assert outcome(Hp(), window(released())) == "setup player_had_no_aid"
    assert outcome(Hp(), window(restored)) == "pass"


@pytest.mark.parametrize(
    ("offset", "place"),
    [
        (0x2500, "character 1, byte 16"),
        (0x32F3, "character 13, byte 275"),
        (0x32F4, "form 1, byte 0"),
        (0x34EE, "form 10, byte 2"),
    ],
)
def test_a_changed_save_byte_is_named(offset, place):
    finding = finding_of(SaveIdentity("w"), window(after=with_byte(offset)))
    assert (finding.status, finding.rule) == ("fail", "bytes_are_identical")
    assert finding.message.startswith("friend's")
    assert finding.details[0].startswith(f"SAVE+0x{offset:X} ({place}): 00 -> 01    1 of ")


def later(seen):
    return window().observe("later", [FROZEN, seen])


@pytest.mark.parametrize(
    ("check", "run", "expected"),
    [
        (SaveIdentity(), sound.encounter(), "pass"),
        (SaveIdentity("w", [FORMS]), window(after=with_byte(0x32F3)), "pass"),
        (SaveIdentity("w", [SaveRange("row", 0x34EC, 3)]), window(after=with_byte(0x34EF)), "pass"),
        (SaveIdentity(), later(with_byte(0x2500)), "pass"),
        (SaveIdentity(), later(with_byte(0x34EE)), "fail bytes_are_identical"),
        (SaveIdentity("w"), later(with_byte(0x34EE)), "pass"),
        (
            SaveIdentity(between=["w", "later"]),
            later(with_byte(0x2500)),
            "fail bytes_are_identical",
        ),
        (SaveIdentity("w", [INVENTORY]), window(), "evidence both_ends_were_read"),
        (SaveIdentity(), sound.admitted(), "evidence"),
    ],
)
def test_save_identity(check, run, expected):
    assert outcome(check, run) == expected


def test_a_form_row_write_that_is_undone_is_a_warning():
    def write_and_undo(run):
        for seen in (with_byte(0x34EE), FROZEN):
            run.sample(FRIEND, forms=seen.save[FORMS].hex())

    finding = finding_of(SaveIdentity("w"), window(during=write_and_undo))
    assert finding.holds
    assert "SAVE+0x34EE (form 10, byte 2): 00 -> 01" in finding.warnings[0]


def test_a_file_with_no_window_is_judged_around_its_hits():
    def snapshot(seen, **fields):
        ranges = {r.label: {"saveOffset": r.offset, "hex": seen.save[r].hex()} for r in seen.save}
        run.step(ProgressSnapshot([0, 1], **fields), observed={"0": ranges, "1": ranges})

    run = sound.hold(sound.session()).sample(HOST, hp=22).sample(FRIEND, hp=22)
    snapshot(FROZEN, as_="before")
    clone_hit(run)
    run.sample(FRIEND, hp=21)
    snapshot(with_byte(CHARACTERS.offset), as_="after", compare="before")
    assert outcome(HoldWindow(), sound.admit(run)) == "pass"
    assert outcome(Hp(), run) == "fail changes_by_the_stated_amount"
    assert outcome(SaveIdentity(), run) == "fail bytes_are_identical"
