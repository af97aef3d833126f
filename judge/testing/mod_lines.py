"""Single log lines, in the mod's documented grammar. Numbers that no test varies are fixed."""

from judge.testing.scenes import CLONE, FOE, OWN
from scenarios.game.places import AXEL_II, Location

BARRIER = "[combat-admission]"
TARGET = "[enemy-target]"


def _room(at: Location) -> str:
    return f"room={at.logged_room} door={at.door} map={at.map} btl={at.btl} evt={at.evt}"


def load(at: Location) -> str:
    return f"[warp] load complete serial=9 transition=8 {_room(at)}"


def arrival(seat: int, epoch: int, at: Location) -> str:
    return f"[enemysync] {'client' if seat else 'host'} arrived epoch={epoch} {_room(at)}"


def state_hash(epoch: int, tick: int, progress: str = "AAAA0001") -> str:
    return (
        f"[statehash] role=host epoch={epoch} frame={tick // 16} {_room(AXEL_II.location)} "
        f"enemies=00C0FFEE progress={progress} count=1 unmatched=0 observed=1 tickMs={tick}"
    )


def progress_published(version: int, digest: str) -> str:
    kind = "full" if version == 1 else "delta"
    return f"[progresssync] host {kind} version={version} spans=1 bytes=3 hash={digest}"


def progress_applied(version: int, digest: str) -> str:
    return (
        f"[progresssync] apply version={version} spans=1 bytes=3 hash={digest} "
        "personal_before=11112222 personal_after=11112222 personal_unchanged=1"
    )


def hit(attacker: str, victim: int = OWN, frame: int = 700) -> str:
    return (
        f"[hit] frame {frame} attacker={attacker} (handle 81230000) atkp=9 -> "
        f"victim=P_EX110_BTLF@{victim:X} damage=3 stat=0 hpBefore=22"
    )


def hp_loss(victim: int = OWN, frame: int = 700, left: int = 19) -> str:
    return (
        f"[hp] frame {frame} victim=P_EX110_BTLF type=0 actor={victim:016X} idx=0 "
        f"delta={left - 22} react=0 -> {left} | stack 3D5E9A"
    )


def dealt_hit(victim: int = CLONE, frame: int = 500) -> str:
    return f"[apply] frame {frame} op=1 amount=1 -> P_EX110_BTLF@{victim:X} status=0 hp 22 -> 21"


def loss_in_hold(victim: int, delta: int = -1, incarnation: int = 1) -> str:
    return (
        f"{BARRIER} hp-loss-during-hold actor={victim:X} delta={delta} result={22 + delta} "
        f"incarnation={incarnation} elapsedMs=900"
    )


def motion(number: int, body: int = CLONE) -> str:
    return (
        f"[puppet 0] frame 910 motion 0 -> {number} (stream {number}, time 1.0) actor={body:016X}"
    )


def lease(head: str, incarnation: int = 1, epoch: int = 4, **changed: object) -> str:
    outcome = changed.get("outcome", "all-arrived")
    admitted = outcome == "all-arrived"
    fields = {
        "incarnation": incarnation,
        "outcome": outcome,
        "failed": int(not admitted),
        "elapsedMs": 5600,
        "epoch": epoch,
        "load": 9,
        "transition": 8,
        "deferred": 3,
        "owned": 18,
        "released": "1B" if head.startswith("released") else 0,
        "missingSeats": 0 if admitted else 2,
        "seats": f"1/{admitted:d}",
        "mask": "0000001B",
        "event": 0,
        "menu": 255,
        "challenge": f"C0DE00000000000{incarnation}",
    }
    return f"{BARRIER} {head} " + " ".join(f"{k}={v}" for k, v in (fields | changed).items())


def target_stats(**counts: int) -> str:
    names = "searches rewrites forwards forwardFailed vetoes ownerApplied ownerRefused"
    fields = dict.fromkeys(names.split(), 0) | counts
    return f"{TARGET} stats frame=900 role=1 " + " ".join(f"{k}={v}" for k, v in fields.items())


def mirror_hit(victim: int = OWN) -> str:
    return (
        f"[enemy-mirror] hit frame=700 netId=1 actor={FOE:X} driven=1 runStart=400 runFrames=300 "
        f"motion=201 time=9.0 setMotion=201 setFrame=690 cursor=910 atkp=9 "
        f"victim=P_EX100@{victim:X} damage=3 stat=0 updates=300 skips=300"
    )


def forward(seq: int) -> str:
    return f"{TARGET} forward frame=800 owner=1 netId=1 objectId=302 damage=3 seq={seq} sent=1"


def remote_hit(seq: int, refusal: int = 0) -> str:
    return (
        f"{TARGET} remote-hit seq={seq} objectId=302 attackId=9 damage=3 hpBefore=22 "
        f"refusal={refusal} native={0 if refusal else 19} invulnOverride=0"
    )
