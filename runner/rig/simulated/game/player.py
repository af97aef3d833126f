"""The seat's own body under the pad, and the camera that follows it."""

from collections.abc import Sequence
from math import atan2, cos, hypot, sin
from typing import Protocol

from runner.rig.simulated.game.actors import IN_AIR, ON_GROUND, Actor
from runner.rig.simulated.game.enemy import SimulatedEnemy
from runner.rig.simulated.game.pad import PadInput
from runner.rig.simulated.game.state import GameState
from scenarios.game.objects import Motion
from scenarios.game.pad import BUTTONS

RUN_SPEED = 7.0
DEAD_ZONE = 0.2
CAMERA_DISTANCE, CAMERA_HEIGHT, CAMERA_TURN = 450, 170, 0.04

COMBO = (151, 152, 153)
SWING_FRAMES, SWING_LANDS = 20, 8
AUTO_AIM_RANGE, LUNGE_SPEED, BLADE_REACH = 340, 16, 220
ATTACK_ID, DAMAGE = 1, 4

FLINCH, FLINCH_FRAMES, FLINCH_IGNORES_HITS = 10, 20, 60
JUMP_FRAMES, JUMP_HEIGHT, LANDING_FRAMES = 36, 160, 6
GUARD_FRAMES = 20

ATTACK, JUMP, GUARD = BUTTONS["cross"], BUTTONS["circle"], BUTTONS["square"]
IDLE, WALK, RUN = Motion.IDLE.value, Motion.WALK.value, Motion.RUN.value


class PlayerHooks(Protocol):
    """Where the player calls the mod."""

    def player_strikes(self, enemy: SimulatedEnemy, attack_id: int, amount: int) -> None: ...


class Player:
    def __init__(self, game: GameState, hooks: PlayerHooks, actor: Actor) -> None:
        self.actor = actor
        self.is_down = False
        self._game, self._hooks = game, hooks
        self._yaw = game.room.camera_yaw
        self._busy = 0  # frames left of a swing, a guard, a flinch or a landing
        self._airborne = 0
        self._swing_queued = False
        self._aim: SimulatedEnemy | None = None
        self._seen_at: tuple[float, float, float] | None = None
        self._move_camera()

    def update(self, held: PadInput, pressed: int, enemies: Sequence[SimulatedEnemy]) -> None:
        actor = self.actor
        actor.motion_time += 1
        if actor.ignore_hits > 0:
            actor.ignore_hits -= 1
        if self._airborne:
            self._fly()
        if self._busy:
            self._swing_queued |= bool(pressed & ATTACK)
            self._carry_on(enemies)
        elif self.is_down:
            actor.play(Motion.DOWN)
        elif pressed & ATTACK and not self._airborne:
            self._swing(COMBO[0], enemies)
        elif held.buttons & GUARD and not self._airborne:
            self._guard()
        elif pressed & JUMP and not self._airborne:
            self._airborne, actor.move_state = JUMP_FRAMES, IN_AIR
            actor.play(Motion.JUMP)
        else:
            self._steer(held)
        self._yaw += held.rx * CAMERA_TURN
        self._move_camera()

    def flinch(self) -> None:
        self.actor.ignore_hits = FLINCH_IGNORES_HITS
        if not self.is_down:
            self._busy, self._swing_queued = FLINCH_FRAMES, False
            self.actor.play(FLINCH)

    def fall_down(self) -> None:
        self.is_down, self._busy, self._swing_queued = True, 0, False
        self.actor.play(Motion.DOWN)

    def _guard(self) -> None:
        self._busy, self._swing_queued = GUARD_FRAMES, False
        self.actor.ignore_hits = max(self.actor.ignore_hits, GUARD_FRAMES + 1)
        self.actor.play(IDLE)

    def _steer(self, held: PadInput) -> None:
        actor, tilt = self.actor, hypot(held.lx, held.ly)
        if tilt > DEAD_ZONE:
            heading = actor.facing = atan2(*self._on_ground(held))
            speed = RUN_SPEED * min(tilt, 1.0)
            actor.x += speed * sin(heading)
            actor.z += speed * cos(heading)
            self._game.room.confine(actor)
        if not self._airborne:
            actor.play(IDLE if tilt <= DEAD_ZONE else WALK if tilt < 0.6 else RUN)

    def _on_ground(self, stick: PadInput) -> tuple[float, float]:
        forward_x, forward_z = sin(self._yaw), cos(self._yaw)
        return (
            stick.ly * forward_x + stick.lx * forward_z,
            stick.ly * forward_z - stick.lx * forward_x,
        )

    def _fly(self) -> None:
        def height(frames_left: int) -> float:
            return 4 * JUMP_HEIGHT * frames_left * (JUMP_FRAMES - frames_left) / JUMP_FRAMES**2

        actor = self.actor
        self._airborne -= 1
        actor.y = round(actor.y + height(self._airborne + 1) - height(self._airborne), 2)
        if self._airborne == 0:
            actor.move_state = ON_GROUND
        if self._busy or self.is_down:
            return
        if self._airborne == JUMP_FRAMES // 2:
            actor.play(Motion.FALL)
        elif self._airborne == 0:
            self._busy = LANDING_FRAMES
            actor.play(Motion.LAND)

    def _swing(self, motion: int, enemies: Sequence[SimulatedEnemy]) -> None:
        actor = self.actor
        self._busy, self._swing_queued = SWING_FRAMES, False
        actor.play(motion)
        in_range = [enemy for enemy in enemies if actor.distance(enemy.actor) <= AUTO_AIM_RANGE]
        self._aim = min(in_range, key=lambda enemy: actor.distance(enemy.actor), default=None)

    def _carry_on(self, enemies: Sequence[SimulatedEnemy]) -> None:
        actor, aim = self.actor, self._aim
        self._busy -= 1
        swinging = actor.motion in COMBO
        if swinging and aim:
            actor.step_toward(aim.actor.x, aim.actor.z, LUNGE_SPEED, keep=BLADE_REACH / 2)
            if self._busy == SWING_FRAMES - SWING_LANDS:
                self._aim = None
                if aim.can_be_hit and actor.distance(aim.actor) <= BLADE_REACH:
                    self._hooks.player_strikes(aim, ATTACK_ID, DAMAGE)
        if not self._busy and self._swing_queued:
            following = (COMBO.index(actor.motion) + 1) % len(COMBO) if swinging else 0
            self._swing(COMBO[following], enemies)

    def _move_camera(self) -> None:
        actor, state = self.actor, self._game.state
        x, z, yaw = seen_at = actor.x, actor.z, self._yaw
        if seen_at != self._seen_at:
            self._seen_at = seen_at
            state.look_x, state.look_y, state.look_z = x, actor.y - CAMERA_HEIGHT, z
            state.eye_x = x - CAMERA_DISTANCE * sin(yaw)
            state.eye_y = actor.y - 2 * CAMERA_HEIGHT
            state.eye_z = z - CAMERA_DISTANCE * cos(yaw)
