"""The parts of a remote seat that need no network."""

import pytest

from runner.cluster.seats.news import Mirror, NewsDesk
from runner.cluster.seats.pc_clock import PcClock, Reading
from runner.rig.interface import RigError


def test_the_quickest_round_trip_gives_the_offset():
    clock = PcClock()
    clock.add(Reading(asked=1.0, answered=1.2, its_time=8.19, its_tick_ms=58_180))
    clock.add(Reading(asked=2.0, answered=2.03, its_time=9.015, its_tick_ms=59_015))
    clock.add(Reading(asked=3.0, answered=3.1, its_time=10.01, its_tick_ms=60_000))
    found = clock.offset, clock.uncertainty, clock.round_trip, clock.tick_offset_ms
    assert found == pytest.approx((7, 0.015, 0.1, 57_000))


def test_a_mirror_has_each_change_and_error_and_knows_what_is_no_longer_watched():
    mirror, values = Mirror(), [1, 2]
    desk = NewsDesk(mirror.add)

    def read():
        if not values:
            raise RigError("it has gone")
        return values.pop(0)

    desk.watch("kept", read)
    desk.watch("once", lambda: b"bytes", 0)
    desk.publish()
    assert (mirror["kept"], mirror["once"], mirror.current) == (1, b"bytes", {"kept"})
    desk.publish()
    assert mirror["kept"] == 2
    desk.publish()
    with pytest.raises(RigError, match="it has gone"):
        mirror["kept"]
