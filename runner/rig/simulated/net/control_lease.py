"""A friend runtime's control lease. Once it has expired, only a resync restores it."""

from collections.abc import Callable

from runner.rig.simulated.mod.packets import HOST, ResyncOrder, Roster, Seat

LEASE_MS = 4000


class ControlLease:
    def __init__(self, say: Callable[[str], None], peer_id: str, seat: Seat) -> None:
        self._say, self._peer_id = say, peer_id
        self.seat = seat
        self._host: Seat | None = None
        self.is_expired = False

    def see_roster(self, roster: Roster, generation: int) -> None:
        if not self._host:
            self._host = next((seat for seat in roster.seats if seat.slot == HOST), None)
            self._arm(generation)

    def expire(self, tick_ms: int) -> None:
        self.is_expired = True
        self._say(f"[eventhold-control] aborted reason=4 observationMs={tick_ms}")
        self._say(
            f"[eventhold-recovery] expired connection={self.seat.connection} pinnedRejoin=1"
            " cached baseline quarantined=1"
        )

    def see_order(self, order: ResyncOrder, generation: int) -> None:
        if self.is_expired:
            self._say(
                f"[eventhold-recovery] fresh baseline request={order.request}"
                f" generation={generation} self={self.seat.connection}"
                f" epoch={order.announcement.epoch} resetAckRequired=1"
            )

    def see_convergence(self, generation: int) -> None:
        if self.is_expired:
            self.is_expired = False
            self._arm(generation)
            self._say(
                f"[eventhold-recovery] control restored generation={generation}"
                f" self={self.seat.connection} nativeResetAck=1"
            )

    def _arm(self, generation: int) -> None:
        if not (host := self._host):
            return
        own = self.seat
        self._say(
            f"[eventhold-control] armed generation={generation} host={host.connection}"
            f" self={own.connection} hostDelivery={host.delivery} targetDelivery={own.delivery}"
        )
        self._say(
            f"[runtime-identity] schema=1 identityCurrent=1 session={own.session}"
            f" peerHex={self._peer_id.encode().hex()} stringsComplete=1 slot={own.slot}"
            f" selfConnection={own.connection} hostConnection={host.connection} pinPresent=1"
            f" pinSession={own.session} pinHostConnection={host.connection} pinSlot={own.slot}"
        )
