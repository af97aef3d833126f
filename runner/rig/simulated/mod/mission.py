"""The host's mission ends when its enemies are dead, and its friends repeat that end."""

from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import MissionEnd, Seat

REPORT_EVERY = 120  # frames
TRAP_ARGUMENT = 0xFFFFFFFF
END = f"trap=mission_complete arg={TRAP_ARGUMENT}"


class Mission(ModPart):
    tag = "mission-mirror"

    def __init__(self, context: ModContext) -> None:
        super().__init__(context)
        self._owed_epoch = 0

    def won(self) -> None:
        if self.game.room.site is None or self.session.is_client:
            return
        if self.session.is_host:
            self.say(f"host end {END}")
            self.session.send(MissionEnd(self.epoch.number))
        self.game.play_victory()

    def receive_end(self, sender: Seat, end: MissionEnd) -> None:
        if (site := self.game.room.site) and end.epoch == self.epoch.number:
            self._owed_epoch = end.epoch
            reason = "scoped-roster-live-or-unavailable"
            self.say(f"client end deferred file={site.mission} reason={reason}", budget=64)

    def review(self) -> None:
        game, site = self.game, self.game.room.site
        if site is None or not self.epoch.is_settled:
            return
        if self.session.is_host and game.frame % REPORT_EVERY == 0:
            flags, end = (15, f"3/{TRAP_ARGUMENT}") if game.encounter.is_won else (1, "0/0")
            self.say(
                f"host frame={game.frame} file={site.mission} flags={flags}"
                f" result=0 gauges=0.00/0.00/0.00 counts=0/0/0 timer=0/0 end={end}"
            )
        elif self._owed_epoch == self.epoch.number and not game.encounter.corpses:
            self._owed_epoch = 0
            self.say(f"client end like the host file={site.mission} {END} ok=1 path=clean-census")
            game.play_victory()
