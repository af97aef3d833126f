"""Runs in which the mod did everything right, for a test to spoil. Each call builds a new one."""

from collections.abc import Callable, Sequence

from judge.evidence.scene import Scene
from judge.testing.mod_lines import (
    BARRIER,
    TARGET,
    arrival,
    dealt_hit,
    forward,
    hit,
    hp_loss,
    lease,
    load,
    loss_in_hold,
    mirror_hit,
    motion,
    progress_applied,
    progress_published,
    remote_hit,
    state_hash,
    target_stats,
)
from judge.testing.scenes import CLONE, FOE, OWN, scene
from judge.testing.spoilable_run import FRIEND, HOST, RELAY
from judge.testing.synthetic_fight import SyntheticFight
from judge.testing.synthetic_run import EnvBySeat, SyntheticRun
from scenarios.format.steps.downing import OwnerDowns
from scenarios.game.objects import DUAL_WIELD, ROXAS, SORA, Body
from scenarios.game.places import AXEL_II, COMPUTER_ROOM, COURTYARD_SHADOWS, HALL, Location
from scenarios.game.switches import PROFILE

AXEL_ROOM = AXEL_II.location


def enter(run: SyntheticRun, epoch: int, at: Location) -> SyntheticRun:
    """Both seats load a room and arrive."""
    for seat in (HOST, FRIEND):
        run.log(seat, load(at), arrival(seat, epoch, at))
    return run


def session(env: EnvBySeat | None = None) -> SyntheticRun:
    """Two seats that have joined, and stand in the hall before Axel II."""
    run = SyntheticRun(env=env).log(RELAY, "[Server] Running.")
    for seat in (HOST, FRIEND):
        run.log(seat, f"{BARRIER} configured=1 enabled=1 deadlineMs=15000 deferred=0,1 owned=3,4")
    run.log(HOST, progress_published(1, "AAAA0001")).log(FRIEND, progress_applied(1, "AAAA0001"))
    enter(run, 3, HALL.location)
    return run.log(HOST, state_hash(3, 50_000)).log(FRIEND, state_hash(3, 50_600)).wait(1)


def _births(own: Body, clone: Body) -> tuple[str, ...]:
    return (
        f"[missing-party] born site=tt20-137 bound=1 clone={CLONE:X} cloneObject={clone.object_id} "
        f"cloneKey={clone.key} local={OWN:X} localKey={own.key} status=A000 localStatus=A278",
        f"[prologue] construction at=02/14 evt=137 load=8 bound=1 clone={CLONE:X} reason=bound",
        load(AXEL_ROOM),
    )


def hold(
    run: SyntheticRun,
    incarnation: int = 1,
    epoch: int = 4,
    bodies: Sequence[Body] = (DUAL_WIELD, DUAL_WIELD),
) -> SyntheticRun:
    """The start of a hold: from the host's load at Axel II to the friend's."""
    run.log(HOST, *_births(*bodies))
    for group, mask in enumerate(("00000003", "0000001B")):
        run.log(
            HOST,
            f"{BARRIER} deferred group={group} caller=3ACC03 incarnation={incarnation} load=9 "
            f"transition=8 room=02/14 btl=137 event=7FF6000A0000 mask={mask} owned=18 seats=1 "
            f"deadlineMs=15000 challenge=C0DE00000000000{incarnation}",
        )
    run.log(HOST, f"{BARRIER} published epoch={epoch} incarnation={incarnation} bound=1")
    run.log(HOST, arrival(HOST, epoch, AXEL_ROOM))
    return run.log(FRIEND, *_births(*reversed(bodies))).wait(1)


def admit(run: SyntheticRun, incarnation: int = 1, epoch: int = 4) -> SyntheticRun:
    """The friend arrives and acks, and the host releases the hold."""
    run.wait(1).log(FRIEND, arrival(FRIEND, epoch, AXEL_ROOM))
    run.log(FRIEND, f"{BARRIER} client ack queued epoch={epoch} seq=1 room=02/14 btl=137")
    return run.log(
        HOST,
        f"{BARRIER} ack slot=1 epoch={epoch} result=accepted "
        f"incarnation={incarnation} missingSeats=0",
        lease("decided", incarnation, epoch),
        lease("released admitted", incarnation, epoch),
    )


def admitted() -> SyntheticRun:
    """A whole hold, released when the friend has arrived."""
    return admit(hold(session()))


def ended(outcome: str, elapsed: int = 2000, run: SyntheticRun | None = None) -> SyntheticRun:
    """A hold that is released with this outcome, and not as admitted."""
    heads = ("decided", "released failed-barrier native-fallback")
    lines = (lease(head, outcome=outcome, elapsedMs=elapsed) for head in heads)
    return (run or hold(session())).log(HOST, *lines)


def timed_out(elapsed: int = 15016, env: EnvBySeat | None = None) -> SyntheticRun:
    """A hold that runs to its deadline, because the friend withholds its ack."""
    run = hold(session(env)).log(FRIEND, arrival(FRIEND, 4, AXEL_ROOM))
    run.log(FRIEND, f"{BARRIER} client ack withheld epoch=4 (KH2COOP_COMBAT_ADMISSION_ACK=0)")
    return ended("deadline", elapsed, run.wait(14))


def take_continue(run: SyntheticRun) -> SyntheticRun:
    way = "from=02/14 btl=137 to=02/15 door=99 map=2 btl=0 evt=0"
    return run.log(HOST, f"{BARRIER} continue-retry {way} transition=9 armed=0")


def retried() -> SyntheticRun:
    """A hold, Continue, the walk back, and a second hold."""
    run = enter(enter(take_continue(admitted()), 5, COMPUTER_ROOM), 6, HALL.location)
    return admit(hold(run, 2, 7), 2, 7)


def _down_and_revive(run: SyntheticRun, owner: int) -> None:
    episode = f"episode=5EED00000000000{owner}"
    run.log(owner, f"[downed] gate intercept mode=4 logical=1 {episode} actor={OWN:X} hp=3")
    run.log(1 - owner, f"[downed] revive-request sent=1 target={owner} {episode} seq=1")
    run.log(owner, "[downed] revive returned hp=5/22 flags9B8=0x0 logical=1 fault=0 state=1")


def encounter(
    sora: int | None = None,
    spoil: Callable[[str, int, Scene], Scene] = lambda moment, seat, seen: seen,
) -> SyntheticRun:
    """The fight with Axel II: hits on the clones in a window "hits", downs, revives and Continue.

    `sora` is the seat that plays Sora. `spoil` may change each scene as it is observed.
    """
    bodies = [SORA if seat == sora else DUAL_WIELD for seat in (HOST, FRIEND)]
    run = hold(session({} if sora is None else {sora: {PROFILE: "0x54"}}), bodies=bodies)

    def at_axel(moment: str) -> list[Scene]:
        seen = scene(AXEL_ROOM, *bodies, mask=0x1B), scene(AXEL_ROOM, *bodies[::-1], mask=3)
        return [spoil(moment, seat, one) for seat, one in enumerate(seen)]

    with run.window("hits", at_axel("before"), at_axel("after")):
        run.log(HOST, loss_in_hold(CLONE))
        for seat in (HOST, FRIEND):
            run.log(seat, hp_loss(CLONE, 500, 21), dealt_hit())
            run.call(seat, "hit", "damage", "--victim", hex(CLONE), hpBefore=22, hpAfter=21)
    admit(run)
    for seat in (HOST, FRIEND):
        run.log(seat, state_hash(4, 70_000), hit("B_EX110"), hp_loss())
    for owner in (FRIEND, HOST):
        _down_and_revive(run, owner)
    owners = {"0": {"kind": "natural", "seat": 0}, "1": {"kind": "forced", "seat": 1}}
    run.step(OwnerDowns(), 6, stored={"owner_downs": {"owners": owners, "fullParty": None}})
    for seat in (HOST, FRIEND):
        for button in ("circle", "cross"):
            run.call(seat, "player-press", "--button", button)
        run.call(seat, "player-input", "--ly", 1).log(1 - seat, motion(2), motion(3), motion(151))
    take_continue(run)
    if sora is not None:
        run.log(sora, "[prologue] encounter exit at=02/15 evt=0: restoring the selected body 0x54")
    enter(run, 5, COMPUTER_ROOM).wait(3)
    back = [scene(COMPUTER_ROOM, SORA if seat == sora else ROXAS) for seat in (HOST, FRIEND)]
    return run.observe("back", [spoil("back", seat, one) for seat, one in enumerate(back)])


def boss_fight() -> SyntheticFight:
    """Axel picks and hits each seat, each hits back, and his HP settles."""
    return SyntheticFight().exchange().goes_on(4)


def save_rows() -> SyntheticRun:
    """A window, "rows", at whose ends both seats' SAVE rows are the same."""
    run = session()
    with run.window("rows", [scene(HALL.location, ROXAS, ROXAS)] * 2):
        run.wait(1)
    return run


def targeted(mirror: int) -> SyntheticRun:
    """An enemy picks the friend's clone. `mirror` is 1 in Mirror mode, and 0 in Forward mode."""
    run = enter(SyntheticRun(), 2, COURTYARD_SHADOWS)
    return run.log(
        HOST,
        f"[privatestatus] kind=3 serial=1 tid=7 actor={CLONE:X} local={OWN:X} status=A000",
        f"{TARGET} configure requested=1 schema=2 allow=302 mirror={mirror}",
        f"{TARGET} search-swap ok=1",
        f"{TARGET} assign frame=300 enemy={FOE:X} target=1 owner=1 mode=2 objectId=302",
        target_stats(searches=4, rewrites=1),
    ).wait(6)


def mirrored() -> SyntheticRun:
    """An enemy that the host drives hits the friend in the friend's own game."""
    return targeted(1).log(FRIEND, mirror_hit(), hit("M_EX020"), hp_loss(), target_stats()).wait(1)


def forwarded() -> SyntheticRun:
    """One swing in the warm-up, which lands locally, and one that is forwarded."""
    run = targeted(0).log(FRIEND, f"{TARGET} authority-rx frame=300 seq=2 slotMask=2 mode=0 held=1")
    run.log(FRIEND, hit("M_EX020", frame=330), hp_loss(frame=330))
    run.log(HOST, forward(1)).log(FRIEND, remote_hit(1, refusal=7)).wait(6)
    veto = f"{TARGET} veto frame=700 attacker={FOE:X} objectId=302 amount=3"
    run.log(FRIEND, hit("M_EX020"), veto).log(HOST, forward(2))
    return run.log(
        FRIEND, remote_hit(2), target_stats(vetoes=1, ownerApplied=1, ownerRefused=1)
    ).wait(6)
