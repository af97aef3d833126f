import asyncio
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.rig.simulated.mod.target_policy import TargetPolicy
from scenarios.game.places import (
    COURTYARD_SHADOWS,
    COURTYARD_SOLDIERS,
    SHADOW_TRIGGER,
    SOLDIER_TRIGGER,
)
from tests.runner.rig.simulated.table import SEEDED, play

FORWARD = {"ENEMY_TARGET_REMOTE": "1"}
MIRROR = FORWARD | {"ENEMY_MIRROR": "1"}
ALL = {"ENEMY_TARGET_ALL": "1", "ENEMY_MIRROR": "1", "DOWNED_SPIKE": "1"}
BAD_LINK = ("--link-latency-ms", "50", "--link-jitter-ms", "10", "--link-loss", "2")


def among_shadows(env, fault=None, **options):
    """The host, the friend, and the HP that the friend lost in twenty seconds."""

    async def script(table):
        host, friend = await table.courtyard(COURTYARD_SHADOWS, SHADOW_TRIGGER, env, **options)
        await asyncio.sleep(20)
        assert (await host.clone())["hp"] == 24
        return host, friend, 24 - (await friend.me())["hp"]

    return play(script, fault=fault)


def total_damage(rows):
    return sum(int(row["damage"]) for row in rows)


@pytest.mark.parametrize("link", [(), BAD_LINK])
def test_in_forward_mode_the_friend_loses_exactly_what_the_host_forwarded(link):
    host, friend, lost = among_shadows(FORWARD, link=link)
    assert lost == total_damage(host.fields("] forward ")) > 0
    assert {row["refusal"] for row in friend.fields("remote-hit seq")} == {"0"}
    assert friend.lines("] veto ")
    assert friend.lines("slotMask=2 mode=0 held=1")


@pytest.mark.parametrize("link", [(), BAD_LINK])
def test_in_mirror_mode_the_friend_loses_exactly_what_driven_enemies_dealt(link):
    host, friend, lost = among_shadows(MIRROR, link=link)
    hits = friend.fields("[enemy-mirror] hit ")
    assert lost == total_damage(hits) > 0
    for hit in hits:
        assert (hit["driven"], hit["setMotion"]) == ("1", hit["motion"])
        assert int(hit["runStart"]) < int(hit["setFrame"]) <= int(hit["frame"])
    assert not host.lines("] forward ") + friend.lines("] veto ") + friend.lines("remote-hit")


def test_a_clone_without_its_own_status_is_no_target_and_its_owner_is_not_immune():
    async def script(table):
        host, friend = await table.courtyard(COURTYARD_SHADOWS, SHADOW_TRIGGER, FORWARD, {})
        await asyncio.sleep(8)
        assert (await host.clone())["status"] == (await host.me())["status"]
        assert not host.lines("] assign ") + friend.lines("] veto ")
        assert (await friend.me())["hp"] < 24

    play(script)


def test_local_hits_land_again_once_the_advertisement_has_aged_out():
    async def script(table):
        host, friend = await table.courtyard(COURTYARD_SHADOWS, SHADOW_TRIGGER, FORWARD)
        await friend.sees("] veto ")
        await host.runtime.stream.stop()
        await asyncio.sleep(1.6)
        vetoes, hp = friend.lines("] veto "), (await friend.me())["hp"]
        await asyncio.sleep(8)
        assert friend.lines("] veto ") == vetoes
        assert (await friend.me())["hp"] < hp
        assert host.lines("search-restore ok=1") and host.lines("stop why=no-session")

    play(script)


@pytest.mark.parametrize(("env", "is_targeted"), [(ALL, True), (MIRROR, False)])
def test_soldiers_go_for_the_friend_only_under_target_all(env, is_targeted):
    async def script(table):
        host, friend = await table.courtyard(COURTYARD_SOLDIERS, SOLDIER_TRIGGER, env)
        await asyncio.sleep(6)
        assert len(await friend.enemies()) == 3
        return bool(host.lines("owner=1 mode=2 objectId=301")), (await friend.me())["hp"]

    assert play(script) == (is_targeted, 12 if is_targeted else 24)


@pytest.mark.parametrize(
    ("env", "why"),
    [(FORWARD | {"PARTY_NATIVE": "1"}, "party-native"), ({"ENEMY_TARGET_ALL": "1"}, "mirror-off")],
)
def test_switches_that_refuse_each_other_leave_targeting_off(env, why):
    async def script(table):
        (host,) = await table.boot(env)
        await table.connect()
        return host.lines("[enemy-target]")

    assert play(script) == [f"[enemy-target] configure refused={why}"]


def test_a_choice_is_held_for_180_frames_and_then_yields_only_to_150_units():
    policy = TargetPolicy()
    searches = [(0, 100, 100), (179, 900, 0), (180, 250, 100), (181, 251, 100), (200, 0, 900)]
    chosen = [policy.choose(1, frame, {0: host, 1: clone}) for frame, host, clone in searches]
    assert chosen == [0, 0, 0, 1, 1]


@SEEDED
@given(
    st.lists(
        st.tuples(
            st.integers(0, 7),
            st.integers(0, 200),
            st.dictionaries(st.integers(0, 2), st.floats(0, 2000)),
        ),
        max_size=60,
    )
)
def test_a_choice_is_a_valid_candidate_is_held_and_never_puts_four_enemies_on_a_clone(searches):
    policy, frame, last = TargetPolicy(), 0, {}
    for enemy, frames_later, distances in searches:
        frame += frames_later
        chosen = policy.choose(enemy, frame, distances)
        assert chosen in distances or (chosen is None and 0 not in distances)
        previous, since = last.get(enemy, (None, 0))
        if chosen != previous:
            assert previous not in distances or frame - since >= 180
            last[enemy] = chosen, frame
        crowds = Counter(candidate for candidate, _ in last.values())
        assert crowds[1] <= 3 and crowds[2] <= 3
