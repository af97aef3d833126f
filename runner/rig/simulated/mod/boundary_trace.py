"""The timed trace of the way into Axel's room. Its window opens once per process."""

from runner.rig.simulated.game.rooms import RoomLayout
from runner.rig.simulated.mod.mod_part import ModContext, ModPart, location_fields
from scenarios.game.places import AXEL_II, HALL, Location

WINDOW_SECONDS, MAX_ROWS = 30, 16384
SOURCE, DESTINATION = HALL.location, AXEL_II.location


def crosses_boundary(room: RoomLayout, destination: Location) -> bool:
    return room.site is HALL and destination == DESTINATION


class BoundaryTrace(ModPart):
    tag = "axel-boundary"

    def __init__(self, context: ModContext) -> None:
        super().__init__(context)
        self._opened_ms: int | None = None
        self._is_open = False
        self._rows = 0
        if self.switches.boundary_trace:
            self.say(
                "configured=1 diagnosticOnly=1"
                f" scope={SOURCE.logged_room}:btl{SOURCE.btl}"
                f"->{DESTINATION.logged_room}:btl{DESTINATION.btl}"
                f" deadlineMs={WINDOW_SECONDS * 1000} maxLines={MAX_ROWS}"
                " scalarReadsNotAtomic=1 ownerSnapshotMayLag=1"
            )

    def see_request(self, destination: Location) -> None:
        self._stop("request-superseded")
        in_scope = crosses_boundary(self.game.room, destination)
        if in_scope and self.switches.boundary_trace and self._opened_ms is None:
            self._opened_ms, self._is_open = self.game.clock.tick_ms, True
            self.game.clock.after(WINDOW_SECONDS, lambda: self._stop("trace-deadline"))

    def row(self, site: str, arg: int = 0, value: int = 0, call: int = 0) -> int:
        """Write a row if the window is open, and give its sequence number."""
        if not self._is_open:
            return 0
        game, state, session = self.game, self.game.state, self.session
        now = game.clock.tick_ms
        self._rows += 1
        self.say(
            f"site={site} seq={self._rows} call={call} ms={now} tid={game.thread_id}"
            f" fiber=1A0 stack=5FF0 callerRva=0 arg={arg:X} value={value}"
            f" player={state.own_player:X} read=1 room={location_fields(game.location)}"
            f" event={state.event_context:X} frozen={state.freeze_mask:08X} blockers=00000000"
            f" fieldState={state.in_field} fieldGroup=2B0 cutscene={state.cutscene}"
            f" menu={state.menu} ownerMs={now} frame={game.frame} sessionSalt=AB12"
            f" generation={session.generation} delivery=1 connection={session.connection}"
            f" host={session.is_host:d} role={session.role}"
            f" epoch={self.epoch.number} load={game.loads} transition={game.transitions}"
            f" ownerMask=7F target={DESTINATION.logged_room} targetDoor={DESTINATION.door}"
            f" targetMap={DESTINATION.map} targetBtl={DESTINATION.btl}"
            f" targetEvt={DESTINATION.evt} dropped=0"
        )
        if self._rows == MAX_ROWS:
            self._stop("trace-budget")
        return self._rows

    def _stop(self, reason: str) -> None:
        if self._is_open and self.game.running and not self.game.suspended:
            self._is_open, now = False, self.game.clock.tick_ms
            self.say(
                f"stop reason={reason} ms={now}"
                f" elapsedMs={now - (self._opened_ms or 0)} lines={self._rows}"
                " dropped=0 lossObserved=0 missedArms=0 windowOnly=1"
            )
