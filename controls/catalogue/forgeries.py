"""Log lines that a control adds, in the mod's own grammar."""

from judge.evidence.lines.admission import TAG
from scenarios.game import log_marks
from scenarios.game.objects import AXEL, ObjectType
from scenarios.game.places import AXEL_II, HALL, Location

# No real line has this frame, so a forged one is never paired with it.
FRAME = 99_999_999


def hit(victim: int, attacker: str = AXEL.name) -> str:
    return (
        f"[hit] frame {FRAME} attacker={attacker} (handle 00000000) atkp=1 -> "
        f"victim=?@{victim:X} damage=1 stat=0 hpBefore=2"
    )


def hp_loss(actor: int, hp: int = 1, kind: int = ObjectType.PLAYER, frame: int = FRAME) -> str:
    return (
        f"[hp] frame {frame} victim=? type={kind:d} actor={actor:016X} idx=0 delta=-1 react=0 "
        f"-> {hp} | stack 0"
    )


def dealt_hit(victim: int) -> str:
    return f"[apply] frame {FRAME} op=1 amount=1 -> ?@{victim:X} status=0 hp 2 -> 1"


def motion(actor: int) -> str:
    return f"[puppet 0] frame {FRAME} motion 0 -> 2 (stream 2, time 0.0) actor={actor:016X}"


def forward(owner: int) -> str:
    return f"{log_marks.HIT_FORWARDED}frame={FRAME} owner={owner} damage=1 seq=0 sent=1"


def _room(at: Location) -> str:
    return f"room={at.logged_room} door={at.door} map={at.map} btl={at.btl} evt={at.evt}"


def load(at: Location) -> str:
    return f"{log_marks.LOAD_COMPLETE} serial={FRAME} {_room(at)}"


def unheld_way_in() -> list[str]:
    return [
        load(HALL.location),
        load(AXEL_II.location),
        f"{TAG}forwarded group=0 why=order",
        f"{log_marks.HOST_ARRIVED}{FRAME} {_room(AXEL_II.location)}",
    ]
