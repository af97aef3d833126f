"""One game process: its title menu, loads, events, menus and frames."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from runner.rig.simulated.clock import SLOW_EVERY, Clock, ticks
from runner.rig.simulated.game import memory, rooms
from runner.rig.simulated.game.encounter import Encounter
from runner.rig.simulated.game.hooks import GameHooks
from runner.rig.simulated.game.memory import AddressSpace, layout, stamp
from runner.rig.simulated.game.mission_record import end_mission, start_mission
from runner.rig.simulated.game.pad import NEUTRAL, Pad
from runner.rig.simulated.game.player import Player
from runner.rig.simulated.game.saves import SaveBlock, SaveSlot
from runner.rig.simulated.game.state import GameState
from runner.rig.simulated.game.title import TitleScreen
from runner.rig.simulated.log import LogWriter
from runner.rig.simulated.machine import Machine
from scenarios.game import save
from scenarios.game.channels import WARP, WarpAt
from scenarios.game.memory import DEAD_FLAG, NO_WORLD, SAVE_REACTION, Menu
from scenarios.game.pad import BUTTONS
from scenarios.game.places import AXEL_II, Location

SAVE_LOAD_SECONDS = 3
BUILT_BEFORE_LOAD_ENDS = 5  # ticks
VICTORY_SECONDS = 4
GAME_OVER_MENU_AFTER, CONTINUE_AFTER = ticks(3), ticks(5)
PARTY_GROUPS = (0, 1)
PLAYER_FROZEN, ALL_FROZEN = 1, 0xFFFFFFFF  # freeze masks
NO_MENU = Menu.NONE.value
START = BUTTONS["start"]


class _WarpChannel(ctypes.Structure):
    _fields_ = layout(frame=WarpAt.FRAME, list_head=WarpAt.LIST_HEAD)


@dataclass
class _Event:
    frames_left: int
    exit_to: Location | None


class SimulatedGame(GameState):
    # These exist once `install` has been called.
    _hooks: GameHooks
    encounter: Encounter
    # These exist once the first room is built. Ask `in_room` first.
    save: SaveBlock
    player: Player

    def __init__(self, machine: Machine, clock: Clock, random: Random, pid: int) -> None:
        base, image = machine.create_image(pid, memory.IMAGE_SIZE)
        super().__init__(AddressSpace(base, image, machine.quirks.update), random)
        self.machine, self.clock, self.pid = machine, clock, pid
        self.thread_id = pid + 4
        self.running, self.suspended = True, False
        self.log = LogWriter(machine.create_output(str(machine.log_path(pid))))
        self.state.world = self.state.room = NO_WORLD
        self.state.menu = Menu.NONE
        self.pad = Pad()
        self.title: TitleScreen | None = TitleScreen()
        self.presents = self.frames_in_room = 0
        self.loads = self.transitions = 0
        self.on_present: Callable[[], None] | None = None
        self.capture_busy = self.hit_busy = self.overlay = False
        self._load_ticks = self._game_over_ticks = 0
        self._event: _Event | None = None
        channel = machine.create_mapping(WARP.name(pid), WARP.size)
        self._warp_channel = _WarpChannel.from_buffer(stamp(channel, WARP))

    def install(self, hooks: GameHooks) -> None:
        self._hooks = hooks
        self.encounter = Encounter(self, hooks, ())

    @property
    def location(self) -> Location:
        now = self.state
        return Location(now.world, now.room, now.door, now.map, now.btl, now.evt)

    @property
    def in_room(self) -> bool:
        return not (self.title or self._load_ticks)

    @property
    def in_event(self) -> bool:
        return bool(self.state.event_context or self.state.cutscene)

    @property
    def is_calm(self) -> bool:
        """In the field, with no event and no menu. Groups may still be frozen."""
        return self.in_room and self.state.menu == NO_MENU and not self.in_event

    @property
    def is_safe(self) -> bool:
        return self.state.freeze_mask == 0 and self.is_calm and not self.state.game_over_task

    def tick(self) -> None:
        if self.suspended:
            return
        self.presents += 1
        self.pad.sample(self.presents, self._hooks.has_runtime())
        self._hooks.tick()
        if self.title:
            if slot := self.title.tick(self.pad.pressed):
                self._load_save(slot)
        elif self._load_ticks:
            self._go_on_loading()
        elif self.state.game_over_task:
            self._show_game_over()
        elif self.pad.pressed & START and not self.in_event:
            self._toggle_pause()
        elif self.state.menu == NO_MENU:
            self._run_frame()
        if self.on_present:
            self.on_present()

    def request_room(self, location: Location, extra_seconds: float = 0) -> None:
        self.transitions += 1
        self.state.reaction = 0
        self._hooks.leaving_room()
        self.save.keep_hp(self.player.actor.status.hp)
        self._begin_load(location, rooms.room_at(location).load_seconds + extra_seconds)

    def notice_death(self) -> None:
        body = self.player.actor
        if body.status.hp <= 0 and not self.player.is_down:
            body.flags |= DEAD_FLAG
            if not self._hooks.intercepts_death():
                self.start_game_over()

    def start_game_over(self) -> None:
        self.player.fall_down()
        self._game_over_ticks = 0
        self.state.game_over_task = self.memory.base + memory.GAME_OVER_RECORD

    def play_victory(self) -> None:
        """The mission is over: an event plays, and then the game asks for the next room."""
        end_mission(self.memory)
        self.save.set_room_flag(save.STORY, self.location)
        self._start_event(VICTORY_SECONDS, self.room.after_victory)

    def _load_save(self, slot: SaveSlot) -> None:
        self.title = None
        self.state.reaction = SAVE_REACTION
        self.save = SaveBlock(self.memory.save, slot)
        self._hooks.writing_system_file()
        self._begin_load(slot.location, SAVE_LOAD_SECONDS)

    def _begin_load(self, location: Location, seconds: float) -> None:
        now = self.state
        now.world, now.room, now.door, now.map, now.btl, now.evt = location
        now.in_field = now.game_over_task = now.cutscene = now.event_context = now.battle = 0
        now.menu = Menu.NONE
        now.own_player = now.followed_actor = now.mission = 0
        self.room, self._event = rooms.room_at(location), None
        self._load_ticks, self.frames_in_room = ticks(seconds), 0
        self.actor_pool.clear()
        self.encounter = Encounter(self, self._hooks, ())
        self._list_actors()
        self._hooks.load_started()

    def _go_on_loading(self) -> None:
        self._load_ticks -= 1
        now = self.state
        if self._load_ticks == BUILT_BEFORE_LOAD_ENDS:
            self._hooks.building_room()
            self.save.set_room_flag(save.VISITED, self.location)
            body, slot = self._hooks.choose_body()
            status = self.actor_pool.new_status(max(1, self.save.hp), self.save.slot.hp)
            entry = self.room.entry_for(slot)
            self.player = Player(self, self._hooks, self.actor_pool.add_body(body, entry, status))
            now.member_0 = body.object_id
            self._hooks.player_built(body)
            if self.room.site:
                start_mission(self.memory, self.room.site.mission)
            self.encounter = Encounter(self, self._hooks, self.room.waves)
        elif self._load_ticks == 0:
            self.loads += 1
            now.in_field, now.freeze_mask = 1, 0
            now.own_player = now.followed_actor = self.player.actor.address
            self._hooks.entered_room()
            if self.room.intro_seconds:
                self._start_event(self.room.intro_seconds, None)
            self._list_actors()

    def _list_actors(self) -> None:
        """The player heads the list in play, but not in an event."""
        actors = self.actor_pool.actors
        if actors:
            actors.remove(self.player.actor)
            actors.insert(len(actors) if self._event else 0, self.player.actor)
        self.actor_pool.link()
        self.state.list_head = self._warp_channel.list_head = actors[0].address if actors else 0

    def _start_event(self, seconds: float, exit_to: Location | None) -> None:
        self._event = _Event(ticks(seconds), exit_to)
        self.state.cutscene, self.state.event_context = 1, self.memory.base + memory.EVENT_RECORD
        self.state.freeze_mask |= sum(1 << group for group in PARTY_GROUPS)
        self._list_actors()

    def _end_event(self, event: _Event) -> None:
        for group in PARTY_GROUPS:
            if not self._hooks.defers_unfreezing(group):
                self.state.freeze_mask &= ~(1 << group)
        self._event, self.state.cutscene, self.state.event_context = None, 0, 0
        self._list_actors()
        if event.exit_to:
            self._leave_for(event.exit_to)

    def _leave_for(self, location: Location, continuing: bool = False) -> bool:
        """The game's own request for a room, which the mod sees first."""
        if not self._hooks.allows_exit(location, continuing):
            return False
        if continuing:
            self.player.actor.status.hp = self.player.actor.status.max_hp
        self.request_room(location)
        return True

    def _toggle_pause(self) -> None:
        # In Axel's room the pause menu has the game-over menu's number.
        pause = Menu.GAME_OVER if self.room.site is AXEL_II else Menu.PAUSE
        self.state.menu = pause if self.state.menu == NO_MENU else Menu.NONE

    def _show_game_over(self) -> None:
        self._game_over_ticks += 1
        if self._game_over_ticks == GAME_OVER_MENU_AFTER:
            self.state.menu = Menu.GAME_OVER
        if self._game_over_ticks >= CONTINUE_AFTER and self.pad.pressed & BUTTONS["confirm"]:
            self._leave_for(self.room.checkpoint or self.location, continuing=True)

    def _run_frame(self) -> None:
        player, event, frozen = self.player, self._event, self.state.freeze_mask
        body, door = player.actor, self.room.door
        self.frame = self._warp_channel.frame = self.frame + 1
        self.frames_in_room += 1
        if frozen & PLAYER_FROZEN or self._hooks.holds_input():
            player.update(NEUTRAL, 0, self.encounter.living)
        else:
            player.update(self.pad.held, self.pad.pressed, self.encounter.living)
        self.encounter.update(ALL_FROZEN if event else frozen, body)
        if self.frame % SLOW_EVERY == 0:
            self.actor_pool.carry_weapons()
        self.notice_death()
        self._hooks.frame()
        if event:
            event.frames_left -= 1
            if event.frames_left == 0:
                self._end_event(event)
        elif door and door.is_crossed_by(body) and not self._leave_for(door.to):
            body.z = door.z + 100
