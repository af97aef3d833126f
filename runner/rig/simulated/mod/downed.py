"""A seat that loses its last HP lies down until it is revived. All down is the host's game over."""

from enum import StrEnum

from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import RevivePacket, Seat
from scenarios.game.channels import DownedState
from scenarios.game.memory import DEAD_FLAG
from scenarios.game.objects import ROXAS

GRACE_FRAMES, FULL_PARTY_FRAMES, EPISODE_FRAMES = 120, 60, 1800


class CarryOver(StrEnum):
    """Why a Roxas who is down at a room change stays down in the next room, or stands up."""

    TEAMMATE_UP = "teammate-up"
    UNAVAILABLE = "unavailable"
    FULL_PARTY = "full-party"
    SOLO = "solo"
    RETURNED = "returned"

    @property
    def stays_down(self) -> bool:
        return self in (CarryOver.TEAMMATE_UP, CarryOver.UNAVAILABLE)


class Downed(ModPart):
    tag = "downed"

    def __init__(self, context: ModContext, avatars: Avatars) -> None:
        super().__init__(context)
        self._avatars = avatars
        game, switches = self.game, self.switches
        self._last_episode = game.random.randrange(1 << 28, 1 << 32) << 32
        self._minted_at = self._all_down_for = self._remints = 0
        self._is_logical = self._is_refused = False
        self._intercepts = switches.downed and not switches.downed_control
        self._teammates_down: dict[int, bool] = {}  # by slot, as last seen during this down
        self._carried_over: CarryOver | None = None
        if switches.downed:
            has_channel = switches.downed_fixture or switches.downed_control
            self.say(
                f"configure requested=1 control={switches.downed_control:d}"
                f" fixture={switches.downed_fixture:d} installMask={255 if has_channel else 223}"
                f" state=ready revivePercent=25 episodeBase={self._last_episode:X}"
            )

    @property
    def episode(self) -> int:
        """Nonzero while this seat is down."""
        return self._avatars.own_episode

    @episode.setter
    def episode(self, episode: int) -> None:
        self._avatars.own_episode = episode

    @property
    def state(self) -> DownedState:
        if self._is_refused:
            return DownedState.REFUSED
        return DownedState.DOWNED if self.episode else DownedState.READY

    def intercepts_damage(self, amount: int) -> bool:
        """The game must never see Roxas at 0 HP, so lethal damage leaves him down at 1."""
        body = self.game.player.actor
        hp = body.status.hp
        if not (self._intercepts and amount >= hp and body.model.name.startswith(ROXAS.name)):
            return False
        body.status.hp = 1
        self._go_down(True, f"hp={hp} delta={-amount} -> engine hp 1, dead bit clear")
        return True

    def intercepts_death(self) -> bool:
        if self._intercepts:
            self._go_down(False, f"hp=0 flags9B8=0x{self.game.player.actor.flags:X}")
        return self._intercepts

    def leave_room(self) -> None:
        if not self.episode:
            return
        if self._is_logical:
            why = self._carried_over = self._why_carried_over()
            plan = "resolving at 25% on the next field frame"
            self.say(
                f"logical hold ended reason=2 episode={self.episode:X} retired;"
                f" {'sitting out into the next room' if why.stays_down else plan} ({why}: teammates"
                f" known={len(self._teammates_down)} downed={sum(self._teammates_down.values())})"
            )
        else:
            self._is_refused, self._intercepts = True, False
            self.say(f"hold lost reason=2 episode={self.episode:X}; spike refused")
        self.episode = 0

    def _why_carried_over(self) -> CarryOver:
        if not self.session.others:
            return CarryOver.SOLO
        if self.game.room.site and self.game.encounter.is_won:
            return CarryOver.RETURNED
        if not self._teammates_down:
            return CarryOver.UNAVAILABLE
        return CarryOver.FULL_PARTY if all(self._teammates_down.values()) else CarryOver.TEAMMATE_UP

    def _settle_in_new_room(self, why: CarryOver) -> None:
        game, body = self.game, self.game.player.actor
        hp, target = body.status.hp, _quarter(body.status.max_hp)
        if why.stays_down:
            body.status.hp = 1
            self._start_episode(logical=True)
            self.say(
                f"sitting out in the new room episode={self.episode:X} actor={body.address:X}"
                f" hp={hp} room={game.state.world}/{game.state.room} outage=0 frame={game.frame}"
            )
        else:
            body.status.hp = max(hp, target)
            self.say(
                f"logical resolve after transition actor={body.address:X}"
                f" hp={hp} -> {body.status.hp} target={target}"
                + " owed return"
                * (why is CarryOver.RETURNED)
            )

    def receive_request(self, sender: Seat, request: RevivePacket) -> None:
        if request.episode == self.episode != 0 and self.game.is_calm:
            self.revive()

    def frame(self) -> None:
        if self._carried_over and not self.game.in_event:
            self._settle_in_new_room(self._carried_over)
            self._carried_over = None
        if not self.episode:
            return
        if self.game.frame - self._minted_at >= EPISODE_FRAMES:
            self._mint()
            self._remints += 1
            self.say(
                f"episode re-minted reason=no-accepted-request episode={self.episode:X}"
                f" remints={self._remints}"
            )
        for slot in self.session.others:
            if pose := self._avatars.fresh_pose(slot):
                self._teammates_down[slot] = bool(pose.episode)
        if self.session.is_host:
            self._watch_party()

    def _mint(self) -> None:
        self.episode = self._last_episode = self._last_episode + 1
        self._minted_at = self.game.frame

    def _start_episode(self, logical: bool) -> None:
        self._mint()
        self._is_logical, self._all_down_for, self._teammates_down = logical, 0, {}
        self._carried_over = None
        self.game.player.fall_down()

    def _go_down(self, logical: bool, details: str) -> None:
        game = self.game
        self._start_episode(logical)
        self.say(
            f"gate intercept {'mode=4 logical=1' if logical else 'mode=0'}"
            f" episode={self.episode:X} actor={game.player.actor.address:X} {details}"
            f" room={'/'.join(map(str, game.location))} frame={game.frame}"
            f" tickMs={game.clock.tick_ms}",
            budget=16,
        )

    def revive(self) -> None:
        game, body = self.game, self.game.player.actor
        status, logical = body.status, " logical=1" * self._is_logical
        target = _quarter(status.max_hp)
        self.say(
            f"revive episode={self.episode:X} actor={body.address:X}"
            f" hp={status.hp}/{status.max_hp} target={target}{logical} frame={game.frame}"
        )
        self.episode, game.player.is_down = 0, False
        status.hp, body.ignore_hits = target, GRACE_FRAMES
        body.flags &= ~DEAD_FLAG
        game.save.keep_hp(target)
        result = "logical=1 fault=0" if logical else "deadAction=0 controllerOff=0 guardUsed=1"
        self.say(
            f"revive returned hp={status.hp}/{status.max_hp} flags9B8=0x{body.flags:X} {result}"
            f" state={self.state:d} tickMs={game.clock.tick_ms}"
        )

    def _watch_party(self) -> None:
        poses = map(self._avatars.fresh_pose, self.session.others)
        all_down = all(pose and pose.episode for pose in poses)
        self._all_down_for = self._all_down_for + 1 if all_down else 0
        if self._all_down_for == FULL_PARTY_FRAMES:
            self.say(
                f"full party down episode={self.episode:X}: the host takes the native game over"
                " (Continue retries the room) path=game-over-request mode=0"
            )
            self.say(f"gate pass mode=0 full party down: native game over frame={self.game.frame}")
            self.game.start_game_over()


def _quarter(max_hp: int) -> int:
    return max(1, max_hp // 4)
