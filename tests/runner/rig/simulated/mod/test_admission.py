import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.rig.simulated.mod.lease import ADMITTED, BarrierLease, LeaseSituation
from runner.rig.simulated.mod.packets import AdmissionAck, Seat
from scenarios.game import memory
from scenarios.game.places import AXEL_II, HALL
from tests.runner.rig.simulated.table import SEEDED, play

TRACE = {"AXEL_BOUNDARY_TRACE": "1"}
WITHHOLDS = {"COMBAT_ADMISSION_ACK": "0"}
FAILED = "released failed-barrier native-fallback"


def heads(seat):
    lines = seat.lines("[combat-admission] ")
    return [line.partition("] ")[2].partition("=")[0].rpartition(" ")[0] for line in lines][1:]


def test_the_host_holds_axel_until_the_friend_has_arrived():
    async def script(table):
        host, friend = await table.reach_hold(TRACE, TRACE)
        await asyncio.sleep(3)
        assert await host.peek(memory.FREEZE_MASK) == [memory.ADMISSION_HOLD_MASK]
        assert (await host.enemies())[0]["hp"] == 345
        await host.ask("hit", "damage", "--victim", (await host.clone())["address"], "--amount", 1)
        await asyncio.sleep(30)
        assert [(await seat.enemies())[0]["hp"] for seat in (host, friend)] == [449, 449]
        assert heads(friend) == ["client ack queued"]
        assert heads(host) == [
            *("deferred", "deferred", "published", "hp-loss-during-hold"),
            *("ack", "decided", "released admitted"),
        ]
        rows = host.fields("[axel-boundary] site=admission-")
        assert [row["site"].removeprefix("admission-") for row in rows] == [
            *("defer", "defer", "published", "ack", "decided", "release")
        ]
        (acked,) = friend.fields("site=client-admission-ack-queued")
        assert int(rows[2]["ms"]) < int(acked["ms"]) <= int(rows[3]["ms"])
        assert host.fields("[axel-boundary] stop")[0]["reason"] == "trace-deadline"

    play(script)


async def pause(table):
    await table.seats[0].press("start")


async def stop_friend(table):
    await table.seats[1].runtime.stream.stop()


async def restart_friend(table):
    await stop_friend(table)
    await table.seats[1].join("friend1")


async def stop_host(table):
    await table.seats[0].runtime.stream.stop()


async def stop_relay(table):
    await table.relay.stream.stop()


async def down_host(table):
    await table.seats[0].command()


async def down_friend(table):
    await table.seats[1].sees("ack withheld")
    await table.seats[1].command()


async def clear_party_groups(table):
    host = table.seats[0]
    await host.poke(memory.FREEZE_MASK, (await host.peek(memory.FREEZE_MASK))[0] & ~3)


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (pause, {"outcome": "deadline", "menu": "8", "missingSeats": "2", "released": "1B"}),
        (stop_friend, {"outcome": "seat-left"}),
        (restart_friend, {"outcome": "seat-replaced"}),
        (stop_host, {"outcome": "session-retired"}),
        (stop_relay, {"outcome": "session-retired"}),
        (down_host, {"outcome": "host-downed"}),
        (down_friend, {"outcome": "peer-downed"}),
        (clear_party_groups, {"outcome": "native-cleared", "released": "18"}),
    ],
)
def test_each_exit_is_named_and_frees_the_room(action, expected):
    async def script(table):
        host, _ = await table.reach_hold({}, WITHHOLDS)
        await action(table)
        await host.sees(FAILED, within=15.1)
        assert await host.peek(memory.FREEZE_MASK) == [0]
        return host.fields(FAILED)

    (release,) = play(script)
    assert expected.items() <= release.items()


def test_an_event_delays_the_release_past_the_deadline():
    async def script(table):
        host, _ = await table.reach_hold({}, WITHHOLDS)
        await host.poke(memory.EVENT_CONTEXT, 1)
        await asyncio.sleep(20)
        assert heads(host)[-2:] == ["decided", "release-waiting-event"]
        await host.poke(memory.EVENT_CONTEXT, 0)
        await host.sees(FAILED, within=0.2)

    play(script)


def test_leaving_the_room_ends_the_hold_and_the_events_own_teardown_is_let_through():
    async def script(table):
        host, _ = await table.reach_hold({}, WITHHOLDS)
        await host.ask("hit", "kill", "--victim", (await host.enemies())[0]["address"])
        await host.sees(FAILED, within=5)
        assert [row["why"] for row in host.fields("forwarded group")] == ["lease-busy"] * 2
        return host.fields(FAILED)[0]

    assert {"outcome": "native-transition", "released": "18"}.items() <= play(script).items()


def test_a_lease_whose_groups_are_all_free_is_retired():
    async def script(table):
        host, _ = await table.reach_hold()
        await host.poke(memory.FREEZE_MASK, 0)
        await host.sees("retired-without-release", within=0.2)
        await host.sees("result=no-lease", within=7)

    play(script)


def test_three_seats_need_two_acks():
    async def script(table):
        host, *_ = await table.reach_hold({}, {}, WITHHOLDS)
        await host.sees(FAILED)
        assert len(await host.actors("P_EX110_BTLF")) == 3
        return host.fields(FAILED)[0]

    assert {"seats": "2/1", "missingSeats": "4"}.items() <= play(script).items()


def test_a_switched_off_barrier_forwards_and_a_solo_host_is_not_held():
    def reasons(*seats):
        async def script(table):
            host, *_ = await table.prologue(*seats)
            await table.leave_hall()
            await asyncio.sleep(6)
            assert not host.lines("deferred group")
            return {row["why"] for row in host.fields("forwarded group")}

        return play(script)

    assert reasons({"COMBAT_ADMISSION": "0"}, {}) == {"disabled"}
    assert reasons({}) == {"solo"}


def test_continue_does_not_arm_and_the_way_back_takes_a_fresh_lease():
    async def script(table):
        host, _ = await table.reach_hold()
        await host.sees("released admitted")
        await table.wipe_and_continue()
        await table.leave_hall()
        await host.sees("released admitted", 2)
        return host.fields("continue-retry"), host.fields("released admitted")

    (retry,), (first, second) = play(script)
    assert {"to": "02/15", "door": "99", "armed": "0"}.items() <= retry.items()
    assert (first["incarnation"], second["incarnation"]) == ("1", "2")
    assert first["challenge"] != second["challenge"]


ACTIONS = [pause, stop_friend, restart_friend, stop_host, stop_relay, clear_party_groups]


@settings(SEEDED, max_examples=25)
@given(
    st.lists(st.tuples(st.floats(0, 5), st.sampled_from(ACTIONS)), max_size=3),
    st.sampled_from([{}, WITHHOLDS]),
    st.integers(0, 400),
)
def test_whatever_happens_a_hold_ends_in_time_and_never_frees_the_enemies_alone(
    plan, friend, latency
):
    async def script(table):
        host, _ = await table.reach_hold({}, friend, link=("--link-latency-ms", str(latency)))
        state, masks = table.rig.world.games[host.pid].state, set()
        watching = asyncio.create_task(
            table.rig.world.clock.until(lambda: masks.add(state.freeze_mask), 16)
        )
        for delay, action in plan:
            await asyncio.sleep(delay)
            await action(table)
        await watching
        return masks, host.fields("[combat-admission] released "), host.lines("result=accepted")

    masks, (release,), accepted = play(script)
    assert all(mask & 0x18 == 0x18 for mask in masks if mask & 3)
    assert 0 in masks
    assert int(release["elapsedMs"]) <= 15000 + 32
    assert accepted or release["outcome"] != ADMITTED


FRIEND = Seat(slot=1, connection=2, profile=90)
GOOD_ACK = AdmissionAck(epoch=4, location=AXEL_II.location, challenge=77)


def new_lease(**changes):
    fields = {"required": {1: FRIEND}, "owned": 0x18, "deferred": 3, "epoch": 4} | changes
    return BarrierLease(
        1, 77, 0, load=5, transition=4, generation=1, location=AXEL_II.location, **fields
    )


def situation(**changes):
    calm = LeaseSituation(100, 5, False, 0x1B, False, 1, {1: FRIEND}, False, frozenset())
    return calm._replace(**changes)


@SEEDED
@given(
    st.lists(
        st.tuples(
            st.builds(Seat, st.integers(1, 2), st.integers(1, 2), st.just(90)),
            st.builds(
                AdmissionAck,
                st.integers(3, 4),
                st.sampled_from([HALL.location, AXEL_II.location]),
                st.integers(76, 77),
            ),
        ),
        max_size=40,
    )
)
def test_only_this_leases_ack_from_the_required_connection_admits(acks):
    lease = new_lease()
    results = [lease.acknowledge(sender, ack) for sender, ack in acks]
    is_genuine = (FRIEND, GOOD_ACK) in acks
    assert results.count("accepted") == is_genuine
    assert lease.exit_in(situation()) == (ADMITTED if is_genuine else None)


@pytest.mark.parametrize(
    ("lease", "sender", "ack", "result"),
    [
        ({"outcome": "deadline"}, {}, {"challenge": 1}, "challenge"),
        ({"outcome": "deadline", "epoch": 0}, {}, {}, "not-held"),
        ({"epoch": 0}, {}, {}, "before-publication"),
        ({}, {"slot": 2}, {"epoch": 3, "location": HALL.location}, "epoch"),
        ({}, {"slot": 2}, {"location": HALL.location}, "room"),
        ({}, {"slot": 2}, {}, "seat-not-required"),
        ({"acked": {1}}, {"connection": 3}, {}, "connection"),
        ({"acked": {1}}, {}, {}, "duplicate"),
    ],
)
def test_an_ack_is_refused_for_the_first_reason_that_applies(lease, sender, ack, result):
    refusal = new_lease(**lease).acknowledge(FRIEND._replace(**sender), GOOD_ACK._replace(**ack))
    assert refusal == result


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({"load": 6, "leaving": True}, "load-changed"),
        ({"leaving": True, "host_down": True}, "native-transition"),
        ({"downed_epochs": frozenset({3})}, ADMITTED),
        ({"now_ms": 15000}, ADMITTED),
    ],
)
def test_the_first_exit_that_applies_wins_over_an_acked_lease(changes, outcome):
    assert new_lease(acked={1}).exit_in(situation(**changes)) == outcome
