"""Build a fight with Axel, blow by blow, with the lines that the boss ledgers read."""

from typing import Self

from judge.testing.scenes import CLONE, FOE, OWN
from judge.testing.spoilable_run import FRIEND, HOST
from judge.testing.synthetic_run import SyntheticRun

COPY = FOE + 0x1000  # the boss in the friend's game
BOSSES = (FOE, COPY)
FULL_HP = 449
ROOM = "room=02/14 door=0 map=137 btl=137 evt=137"
ALLOWED, ZEROED, CLAIMED = range(3)  # what the damage policy did with a hit


class SyntheticFight(SyntheticRun):
    """Both seats have arrived, and the boss has `hp`, which each hit on it keeps up to date."""

    def __init__(self, hp: int = FULL_HP) -> None:
        super().__init__()
        self.hp, self.seq, self.claims = hp, 0, 0
        self.log(
            HOST,
            f"[enemysync] host arrived epoch=4 {ROOM}",
            "[coop-difficulty] room role=host mode=1 players=2 mob=1600 boss=1300",
            f"[coop-difficulty] scale frame=1 objectId=81 actor={FOE:X} players=2 mode=1"
            f" hp=345->{hp} max=345->{FULL_HP}",
        ).log(
            FRIEND,
            f"[enemy-binding] epoch=4 frame=1 actor={COPY:X} objectId=81 selected=1 conflict=0",
        )
        self.counters("take-over").goes_on(1)

    @property
    def frame(self) -> int:
        return round(self.t * 60)

    @property
    def tick_ms(self) -> int:
        return 900_000 + round(self.t * 1000)

    def mark(self) -> list[int]:
        """How many lines each log has, as a ledger step's marks give it."""
        return [len(self.lines[seat]) for seat in (HOST, FRIEND)]

    def goes_on(self, seconds: int) -> Self:
        """Time passes, and each second both seats log the boss's HP."""
        for _ in range(seconds):
            self.wait(1)
            for seat, boss in enumerate(BOSSES):
                at = f"epoch=4 frame={self.frame}"
                self.log(
                    seat,
                    f"[statehash] role={('host', 'client')[seat]} {at} {ROOM} enemies=1A2B3C4D"
                    f" progress=5E6F7081 count=1 unmatched=0 observed=1 tickMs={self.tick_ms}",
                    f"[statehash] native {at} netId=1 objectId=81 hp={self.hp} actor={boss:X}",
                    "[hittrace] summary schema=1 dropped=0 overflow=0 unmatched=0",
                )
        return self

    def counters(self, head: str = "actor") -> Self:
        """The friend logs that its copy has skipped every update of its own brain."""
        return self.log(
            FRIEND,
            f"[enemy-mirror] {head} frame={self.frame} netId=1 actor={COPY:X} running=1"
            f" updates={self.frame} skips={self.frame} noBrain=0 objectId=81 cursor=1",
        )

    def trace(
        self,
        seat: int,
        attacker: int,
        victim: int,
        hp: tuple[int, int],
        damage: int,
        action: int = ALLOWED,
        frame: int | None = None,
    ) -> Self:
        """The trace of one hit. `hp` is the victim's, before and after."""
        self.seq += 1
        head, frame = f"schema=1 seq={self.seq}", frame or self.frame

        def actor(phase: int, subject: int, address: int, hp: int) -> str:
            model = (
                "objectId=81 namePrefix=5F42"
                if address in BOSSES
                else "objectId=803 namePrefix=5F50"
            )
            return (
                f"actor {head} phase={phase} subject={subject} actor={address:X} objentry=8000"
                f" status=5000 {model} readMask=511 hp={hp} maxHp={FULL_HP}"
            )

        def rows(phase: int) -> list[str]:
            dropped = phase and action == CLAIMED
            return [
                f"context {head} phase={phase} readMask=127 available=1 frame={frame} epoch=4"
                f" role={seat + 1}",
                actor(phase, 0, victim, hp[phase]),
                actor(phase, 1, attacker, 22),
                f"input {head} phase={phase} hit=9000 attack=A000 owner={attacker:X} attackId=1"
                f" readMask=255 damage={0 if phase and action else damage} stat=0"
                f" syncDrop={dropped:d}",
            ]

        victim_class, source_class = ({OWN: 1, CLONE: 3}.get(it, 5) for it in (victim, attacker))
        event = (
            f"event {head} coverageMask=7 ownerThread=1 returned=1 unwound=0 nested=0 overflow=0"
            " coverageStable=1 contextStable=1 metadataStable=1 lossStable=1"
        )
        policy = (
            f"event {head} recorded=1 role={seat + 1} ownerThread=1 contextAvailable=1"
            f" victimClass={victim_class} sourceClass={source_class} amount={damage}"
            f" action={action} supported=1 revalidationAttempted=1 revalidationPassed=1"
            f" zeroAttempted={action != ALLOWED:d} zeroResult={(1, 0, 2)[action]}"
            f" claimQueued={action == CLAIMED:d}"
        )
        self.log(seat, *(f"[hittrace] {row}" for row in (event, *rows(0), *rows(1))))
        return self.log(seat, *(f"[damagepolicy] {row}" for row in (policy, *rows(0))))

    def _hurt(self, damage: int) -> tuple[int, int]:
        before, self.hp = self.hp, max(self.hp - damage, 0)
        return before, self.hp

    def host_hits(self, damage: int = 4) -> Self:
        return self.trace(HOST, OWN, FOE, self._hurt(damage), damage)

    def friend_hits(self, damage: int = 5, applied: bool = True) -> Self:
        """The friend claims a hit, and the host applies it."""
        self.claims += 1
        claim = f"connection=2 seq={self.claims} epoch=4 netId=1 objectId=81 attackId=1"
        self.log(FRIEND, f"[enemysync] client hit claim {claim} damage={damage} end=1")
        self.trace(FRIEND, OWN, COPY, (self.hp, self.hp), damage, action=CLAIMED)
        if applied:
            effect = "beforeHp={} afterHp={} nativeOk=1".format(*self._hurt(damage))
            line = f"[enemysync] host hit claim {claim} damage={damage} {effect} afterHpAvailable=1"
            self.log(HOST, line)
        return self

    def chooses(self, seat: int, valid: int = 3) -> Self:
        """The boss picks its target. `valid` has a bit for each seat that it may pick."""
        return self.log(
            HOST,
            f"[enemy-target] boss-target frame={self.frame} enemy={FOE:X} objectId=81"
            f" target={seat} owner={seat} valid={valid} tickMs={self.tick_ms} changed=1",
        )

    def boss_hits(self, seat: int, motion: str = "0->10", ignore: str = "0.0->0.0") -> Self:
        frame, tick = self.frame, self.tick_ms
        if seat == FRIEND:
            self.trace(HOST, FOE, CLONE, (22, 22), 6, action=ZEROED).log(
                FRIEND,
                f"[enemy-mirror] hit frame={frame} netId=1 actor={COPY:X} driven=1"
                f" runStart=1 motion=201 setMotion=201 setFrame={frame - 9} atkp=1"
                f" victim=P_EX110@{OWN:X} damage=6 stat=0 updates=1",
            )
        return self.trace(seat, BOSSES[seat], OWN, (22, 16), 6, frame=frame).log(
            seat,
            f"[hitwitness] seq={self.seq} hitFrame={frame} hitTickMs={tick} frame={frame + 4}"
            f" victim={OWN:X} hp=22->16 motion={motion} ignoreHit={ignore} reads=15 same=1 more=1",
        )

    def goes_down(self, seat: int) -> Self:
        down = f"episode=1 actor={OWN:X} frame={self.frame} tickMs={self.tick_ms} hp=5"
        return self.log(seat, f"[downed] gate intercept mode=4 {down}")

    def stands_up(self, seat: int) -> Self:
        return self.log(seat, f"[downed] revive returned hp=5/22 tickMs={self.tick_ms} state=1")

    def exchange(self) -> Self:
        """Each seat is chosen, is hit, and hits back."""
        self.counters().chooses(HOST).boss_hits(HOST).host_hits().goes_on(1)
        return self.chooses(FRIEND).boss_hits(FRIEND).friend_hits()
