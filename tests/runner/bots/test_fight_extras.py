"""Twilight Thorn's fight. The simulator lacks it, so pokes and a relabelled enemy stand in."""

from itertools import pairwise

import pytest

from runner.control.game import Game
from scenarios.game import memory
from scenarios.game.memory import Menu
from tests.runner.bots.routes import buttons, notes, pilot
from tests.runner.steps.scenes import SORA, TO_SHADOWS, calls, passes, place, poke, step, wait

IN_BATTLE = poke(memory.BATTLE.offset, 1)
HELP_BOX = poke(memory.OPEN_MENU.offset, Menu.COMBO_HELP, "u8")
EVENT = poke(memory.CUTSCENE.offset, 1)
THORN = {"name": "B_EX100", "objectType": 12, "objectId": 307}


def offer(code):
    return poke(memory.REACTION_COMMAND.offset, code, "u16")


def fight(tmp_path, setup, seconds, **fields):
    flight = pilot(tmp_path, "bot", step("fight", **fields), background=True)
    steps = [SORA, *setup, flight, wait(1000 * seconds), step("pilot_wait", stop=True)]
    played = passes(steps, tmp_path)
    return played, buttons(calls(played, "pilot"))


def least_gap(played, move):
    return min(b["t"] - a["t"] for a, b in pairwise(notes(played, "bot", move)))


def see_actors_as(monkeypatch, change):
    real = Game.actors

    async def actors(game):
        return change(await real(game))

    monkeypatch.setattr(Game, "actors", actors)


def test_the_combo_help_is_confirmed_four_times_at_most(tmp_path):
    played, pressed = fight(tmp_path, [IN_BATTLE, HELP_BOX], 8, dismissComboTutorial=True)
    assert pressed == ["cross"] * 4
    assert least_gap(played, "combo-help") >= 1


@pytest.mark.parametrize(("setup", "asked"), [([HELP_BOX], True), ([IN_BATTLE, HELP_BOX], False)])
def test_a_menu_is_left_alone_outside_battle_or_unasked(tmp_path, setup, asked):
    assert fight(tmp_path, setup, 2, dismissComboTutorial=asked)[1] == []


def test_a_listed_reaction_is_taken_in_an_event_in_place_of_confirm(tmp_path):
    fields = {"eventReactions": [298], "reactGapSec": 0.5}
    played, pressed = fight(tmp_path, [EVENT, offer(298)], 30, **fields)
    assert pressed == ["triangle"] * 32
    assert least_gap(played, "event-react") >= 0.5
    assert set(fight(tmp_path, [EVENT, offer(297)], 2, **fields)[1]) == {"cross"}


def test_no_event_reaction_is_taken_once_the_programs_change(tmp_path):
    flight = pilot(tmp_path, "bot", step("fight", eventReactions=[298]), background=True)
    later = [wait(500), poke(memory.EVT.offset, 7, "u16"), EVENT, offer(298), wait(2000)]
    played = passes([SORA, flight, *later, step("pilot_wait", stop=True)], tmp_path)
    assert set(buttons(calls(played, "pilot"))) == {"cross"}


@pytest.mark.parametrize(("label", "is_fought"), [(THORN, True), (THORN | {"objectId": 1}, False)])
def test_thorn_is_the_only_enemy_of_its_type(tmp_path, monkeypatch, label, is_fought):
    see_actors_as(monkeypatch, lambda seen: [a | label if a["team"] == 2 else a for a in seen])
    assert ("cross" in fight(tmp_path, TO_SHADOWS, 5)[1]) == is_fought


@pytest.mark.parametrize(
    ("beyond_reach", "asked", "probes"), [(70, True, 3), (90, True, 0), (70, False, 0)]
)
def test_a_blocked_pilot_jumps_at_thorn(tmp_path, monkeypatch, beyond_reach, asked, probes):
    corner = 1200
    outside = corner + (220 + beyond_reach) / 2**0.5
    spot = {"address": "0x1", "position": {"x": outside, "y": 0, "z": outside}}
    see_actors_as(monkeypatch, lambda seen: [*seen, seen[0] | THORN | spot])
    played, pressed = fight(tmp_path, [place(corner, corner)], 20, blockedThornProbe=asked)
    assert pressed == ["r1", *["circle", "cross", "cross"] * probes]
    assert not probes or least_gap(played, "thorn-probe") >= 3
