"""Which body each seat gets in a room, and the prologue's hold on input until all are there."""

from runner.rig.simulated.clock import ticks
from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor, ActorModel, Point
from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import Seat
from scenarios.game.objects import DUAL_WIELD, ROXAS, SORA, Body, ObjectType, Team
from scenarios.game.places import AXEL_II, COURTYARD_SHADOWS, GARDEN_OF_ASSEMBLAGE, Site

COMPANIONS = {
    1: ActorModel("P_EX020", 92, ObjectType.PARTY),
    2: ActorModel("P_EX030", 93, ObjectType.PARTY),
}
HERO_AGAIN = 0  # in a companion's place in the party row, this builds a clone
SEAT_COLORS = ("FFFFFF", "6080FF", "60FF80")
UNPINNED_HOLD_MS = 3000


class SeatBodies(ModPart):
    tag = "prologue"

    def __init__(self, context: ModContext, avatars: Avatars) -> None:
        super().__init__(context)
        self._avatars = avatars
        self.holds_input = False
        self._was_released = self._exit_armed = False
        self._unpinned_until: int | None = None
        self._clones_of: list[Seat] = []
        self._private_serial = 0
        self._status_news: list[str] = []
        if not self.switches.prologue:
            self.say("off (needs ENEMY_TARGET_ALL and ENEMY_MIRROR, and PROLOGUE_PARTY not 0)")

    @property
    def _in_prologue(self) -> bool:
        return self.switches.prologue and self.game.save.slot.hero is ROXAS

    @property
    def _site(self) -> Site | None:
        return self.game.room.site if self._in_prologue else None

    @property
    def _at(self) -> str:
        location = self.game.location
        return f"at={location.logged_room} evt={location.evt}"

    def choose_own(self) -> Body:
        native, profile = self._body_for(self.game.save.slot.hero.object_id), self.switches.profile
        if self._site:
            self._exit_armed = self._site is AXEL_II and self.fault is not Fault.NO_ENCOUNTER_EXIT
            chosen = self._body_for(profile)
            if chosen is not native:
                self.say(
                    f"local body {self._at}: member 0 0x{native.object_id:X}"
                    f" -> chosen 0x{chosen.object_id:X} (status key {chosen.key})"
                )
            return chosen
        if self._exit_armed and not self.game.location.evt:
            self._exit_armed = False
            if profile != ROXAS.object_id:
                self.say(f"encounter exit {self._at}: restoring the selected body 0x{profile:X}")
                return self._body_for(profile)
        return native

    def build_others(self, own: Body) -> None:
        game, avatars = self.game, self._avatars
        self._clones_of = list(self.session.others.values()) if self._site else []
        if self._site:
            for seat in self._clones_of:
                clone = self._build_for_site(self._site, seat, own)
                avatars.puppets[avatars.driven_slots.index(seat.slot)] = clone
            if not self._clones_of:
                self.say(f"construction {self._at} load={game.loads} bound=0 clone=0 reason=solo")
        for index, member in enumerate(game.save.companions(game.state.world)):
            position = game.room.entry_for(avatars.driven_slots[index])
            if member == HERO_AGAIN:
                avatars.puppets[index] = self._build_party_clone(own, position)
            elif member in COMPANIONS:
                status = game.actor_pool.new_status(18, 18)
                companion = game.actor_pool.add(
                    COMPANIONS[member], position, Team.UNHITTABLE, status
                )
                avatars.puppets[index] = companion

    def enter_room(self) -> None:
        while self._status_news:
            self.log(self._status_news.pop(0))
        if self._site:
            self.holds_input, self._unpinned_until = True, None
            self.say(f"hold {self._at} site={self._site.name} localBound=1")
            if self._clones_of:
                self.say("hold reason=remote-unbound")
        elif self._in_prologue and self._was_released:
            self.holds_input = False
            self.say(f"unpinned field {self._at}: native solo, unheld")

    def review(self) -> None:
        if self._was_released and not self.holds_input:
            return
        if self._site:
            if self.holds_input and not self.game.in_event and self._everyone_is_here():
                self._release(f"control released {self._at} site={self._site.name} localBound=1")
        elif self._unpinned_until is not None:
            if self.game.clock.ticks >= self._unpinned_until:
                self._release(
                    f"unpinned start {self._at}: no checked two-player site here; released after"
                    f" {UNPINNED_HOLD_MS} ms, native solo until a checked site"
                )
        elif self._in_prologue and self.session.slot is not None:
            self.holds_input = True
            self._unpinned_until = self.game.clock.ticks + ticks(UNPINNED_HOLD_MS / 1000)
            self.say(f"hold {self._at} site=none localBound=0")

    def _release(self, text: str) -> None:
        self.holds_input, self._was_released, self._unpinned_until = False, True, None
        self.say(text)

    def _everyone_is_here(self) -> bool:
        slots = [seat.slot for seat in self._clones_of if seat.slot in self.session.others]
        return all(pose and not pose.in_event for pose in map(self._avatars.fresh_pose, slots))

    def _body_for(self, profile: int) -> Body:
        if profile == SORA.object_id:
            return SORA
        return DUAL_WIELD if self.game.room.site is AXEL_II else ROXAS

    def _build_clone(self, body: Body, position: Point, private_status: bool) -> Actor:
        actor_pool, status = self.game.actor_pool, self.game.player.actor.status
        if private_status and self.fault is not Fault.SHARED_STATUS:
            status = actor_pool.new_status(status.max_hp, status.max_hp)
        if self.fault is Fault.SINGLE_KEYBLADE:
            body = body._replace(keyblades=body.keyblades[:1])
        clone = actor_pool.add_body(body, position, status)
        clone.team = Team.PARTY if self.switches.target_all else Team.UNHITTABLE
        return clone

    def _build_for_site(self, site: Site, seat: Seat, own: Body) -> Actor:
        game, body = self.game, self._body_for(seat.profile)
        clone = self._build_clone(body, game.room.entry_for(seat.slot), private_status=True)
        local = game.player.actor
        self.log(
            f"[missing-party] born site={site.name} bound=1 clone={clone.address:X}"
            f" cloneObject={body.object_id} cloneKey={body.key} local={local.address:X}"
            f" localKey={own.key} status={clone.status.address:X}"
            f" localStatus={local.status.address:X} controller={clone.controller:X}"
            f" record={clone.objentry:X} load={game.loads} transition={game.transitions}"
            f" generation={self.session.generation} retained={len(self._clones_of) + 1}"
        )
        self.say(
            f"construction {self._at} load={game.loads} bound=1"
            f" clone={clone.address:X} reason=bound"
        )
        if body is own:
            self.say(
                f"duplicate body 0x{body.object_id:X}: clone={clone.address:X}"
                f" takes seat {seat.slot}'s color {SEAT_COLORS[seat.slot]}"
            )
        return clone

    def _build_party_clone(self, body: Body, position: Point) -> Actor:
        switches, local = self.switches, self.game.player.actor
        scope = [GARDEN_OF_ASSEMBLAGE]
        if switches.target_all or switches.target_remote:
            scope.append(COURTYARD_SHADOWS[:2])
        private = switches.private_status and self.game.location[:2] in scope
        clone = self._build_clone(body, position, private)
        if private:
            self._private_serial += 1
            self._status_news += [
                f"[privatestatus] kind={kind} serial={self._private_serial}"
                f" tid={self.game.thread_id} actor={clone.address:X} local={local.address:X}"
                f" status={clone.status.address:X} localStatus={local.status.address:X}"
                f" index={clone.status.index} hp={clone.status.hp} localHp={local.status.hp}"
                for kind in (1, 2, 3)
            ]
        return clone
