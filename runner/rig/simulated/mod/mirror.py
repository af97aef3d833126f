"""The host streams its enemies' poses, and a friend's copies play them in place of thinking."""

from collections import Counter, deque
from dataclasses import dataclass

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor, Stance
from runner.rig.simulated.game.enemy import ATTACK_LANDS, SimulatedEnemy
from runner.rig.simulated.game.species import EnemyAttack
from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import EnemyPose, EnemyStream, Seat
from scenarios.game.objects import ObjectType

INTERVAL, DELAY, STALE = 3, 6, 30  # frames
TRACE_EVERY, STATS_EVERY, HOST_STATS_EVERY = 30, 300, 600
BUDGET = 512


@dataclass
class _Track:
    """One enemy's history under the stream. A run is an unbroken stretch of being driven."""

    enemy: SimulatedEnemy
    run_start: int = 0
    runs: int = 0
    updates: int = 0
    skips: int = 0  # calls of its own AI that were suppressed
    sets: int = 0
    set_motion: int = -1
    set_frame: int = 0


def _spell_position(at: Stance | Actor) -> str:
    return f"pos={at.x:.1f},{at.y:.1f},{at.z:.1f} motion={at.motion}"


class Mirror(ModPart):
    tag = "enemy-mirror"

    def __init__(self, context: ModContext, avatars: Avatars) -> None:
        super().__init__(context)
        self._avatars = avatars
        self._counts: Counter[str] = Counter()
        self._tracks: dict[int, _Track] = {}
        self._waiting: deque[tuple[int, EnemyStream]] = deque()
        self._cursor = self._played_at = 0
        if self.switches.mirror:
            self.say(
                f"configured=1 families=all deny=317 interval={INTERVAL} delay={DELAY} maxLag=18"
                f" stale={STALE} retake=2 gap=4 settle=60"
                f" trace={self.switches.mirror_trace:d} control=0"
            )

    def start_over(self) -> None:
        self._end_runs("release")
        self._tracks, self._cursor = {}, 0
        self._waiting.clear()

    def leave_room(self) -> None:
        self._end_runs("retire")
        self.start_over()

    def receive(self, sender: Seat, stream: EnemyStream) -> None:
        if not self.switches.mirror:
            line = "stream-ignored flag=0 (the host has KH2COOP_ENEMY_MIRROR=1)"
            self.say(line, 1, "stream-ignored")
        elif self.epoch.is_in(stream.epoch) and self.game.is_calm:
            self._waiting.append((self.game.frame + DELAY, stream))

    def frame(self) -> None:
        frame = self.game.frame
        if self.session.is_host:
            if frame % INTERVAL == 0 and self.switches.mirror:
                self._publish()
            return
        while self._waiting and self._waiting[0][0] <= frame:
            self._play(self._waiting.popleft()[1])
        if frame - self._played_at == STALE:
            self._end_runs("release")
        if frame % STATS_EVERY == 0:
            self.report_stats()

    def note_hit(self, enemy: SimulatedEnemy, victim: Actor, attack: EnemyAttack) -> None:
        if track := self._tracks.get(enemy.spawn):
            actor, frame = enemy.actor, self.game.frame
            self._counts["hits"] += 1
            line = (
                f"hit frame={frame} netId={enemy.net_id} actor={actor.address:X}"
                f" driven={enemy.driven:d} runStart={track.run_start}"
                f" runFrames={(frame - track.run_start + 1) * enemy.driven} motion={actor.motion}"
                f" time={actor.motion_time:.1f} setMotion={track.set_motion}"
                f" setFrame={track.set_frame} cursor={self._cursor} atkp={attack.attack_id}"
                f" victim={victim.label} damage={attack.damage} stat=0"
                f" updates={track.updates} skips={track.skips}"
            )
            self.say(line, BUDGET, "hit")

    def _publish(self) -> None:
        game = self.game
        enemies = [enemy for enemy in game.encounter.living if enemy.net_id]
        if not (enemies and self.epoch.is_settled and game.is_safe):
            return
        poses = []
        for enemy in enemies:
            actor = enemy.actor
            aim = self._avatars.slot_of(enemy.target) if enemy.pending_attack else None
            poses.append(EnemyPose(enemy.spawn, actor.stance, aim))
            if self.switches.mirror_trace and game.frame % TRACE_EVERY == 0:
                self.say(
                    f"trace-host netId={enemy.net_id} hostFrame={game.frame}"
                    f" {_spell_position(actor)} time={actor.motion_time:.1f}"
                )
        self.session.send(EnemyStream(self.epoch.number, game.frame, poses))
        self._counts["published"] += 1
        if game.frame % HOST_STATS_EVERY == 0:
            self.say(
                f"host frame={game.frame} epoch={self.epoch.number} entries={len(poses)}"
                f" published={self._counts['published']}"
                " sendFailures=0 muted=0 outOfBounds=0 truncated=0"
            )

    def _play(self, stream: EnemyStream) -> None:
        if stream.frame <= self._cursor:
            return
        frame, spawned = self.game.frame, self.game.encounter.spawned
        if not self._played_at:
            self.say(
                f"client first-stream frame={frame} epoch={stream.epoch}"
                f" hostFrame={stream.frame} entries={len(stream.poses)}"
            )
        self._cursor, self._played_at = stream.frame, frame
        for pose in stream.poses:
            enemy = spawned.get(pose.spawn)
            if enemy and enemy.net_id and enemy.died_at is None:
                self._drive(enemy, pose)
                if self.switches.mirror_trace and stream.frame % TRACE_EVERY == 0:
                    self.say(
                        f"trace-client netId={enemy.net_id} hostFrame={stream.frame} frame={frame}"
                        f" driven=1 blend=0 {_spell_position(enemy.actor)}"
                    )

    def _drive(self, enemy: SimulatedEnemy, pose: EnemyPose) -> None:
        actor, stance, frame = enemy.actor, pose.stance, self.game.frame
        if not enemy.driven:
            track = self._tracks.setdefault(enemy.spawn, _Track(enemy))
            enemy.driven, enemy.pending_attack = True, None
            track.run_start, track.set_motion = frame, -1
            track.runs += 1
            self._counts["takeovers"] += 1
            self._report_run("take-over", track)
        track = self._tracks[enemy.spawn]
        track.updates += INTERVAL
        enemy.keeps_its_brain = (
            self.fault is Fault.SECOND_BRAIN and actor.model.type == ObjectType.BOSS
        )
        track.skips += 0 if enemy.keeps_its_brain else INTERVAL
        self._counts["driven"] += INTERVAL
        actor.move_to(stance)
        if stance.motion != track.set_motion:
            actor.motion, actor.motion_time = stance.motion, stance.motion_time
            track.set_motion, track.set_frame = stance.motion, frame
            track.sets += 1
            self._counts["sets"] += 1
            # An attack that was under way when the run began is only shown.
            is_live = frame > track.run_start and stance.motion_time < ATTACK_LANDS
            attacks = (a for a in enemy.species.attacks if a.motion == stance.motion and is_live)
            enemy.pending_attack = next(attacks, None)
            enemy.target = self._avatars.body_of(pose.target_slot)

    def _running(self) -> list[_Track]:
        return [t for t in self._tracks.values() if t.enemy.driven and t.enemy.died_at is None]

    def _end_runs(self, head: str) -> None:
        for track in self._running():
            track.enemy.think_afresh()
            self._counts[head] += 1
            self._report_run(head, track)

    def _report_run(self, head: str, track: _Track) -> None:
        enemy, actor = track.enemy, track.enemy.actor
        line = (
            f"{head} frame={self.game.frame} netId={enemy.net_id} actor={actor.address:X}"
            f" running={enemy.driven:d} runStart={track.run_start} updates={track.updates}"
            f" skips={track.skips} passBound=0 sets={track.sets} blocked=0 runs={track.runs}"
            " gaps=0 restarts=0 settle=0 noBrain=0 maxNoBrainRun=0 missMotion=-1"
            f" motion={actor.motion} cursor={self._cursor} objectId={actor.model.object_id}"
        )
        self.say(line, 0 if head == "actor" else BUDGET, "run")

    def _dropped(self, kind: str) -> int:
        return self.log.overflow(BUDGET, f"{self.tag} {kind}")

    def report_stats(self) -> None:
        counts, driven = self._counts, self._counts["driven"]
        if running := self._running():
            self.say(
                f"stats frame={self.game.frame} driven={driven} skips={driven} passBound=0"
                f" blocked=0 sets={counts['sets']} setFaults=0 writes={driven} writeFaults=0"
                f" takeovers={counts['takeovers']} gaps=0 restarts=0 settle=0 refusedClass=0"
                f" brains=1 tableFull=0 retired={counts['retire']} hits={counts['hits']}"
                f" runLogDropped={self._dropped('run')}"
                f" hitLogDropped={self._dropped('hit')}"
            )
        for track in running:
            self._report_run("actor", track)
