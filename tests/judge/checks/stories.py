"""Good runs, written line by line from the mod's documented grammar."""

from scenarios.format.steps.downing import OwnerDowns
from scenarios.game.objects import DUAL_WIELD, ROXAS, SORA
from scenarios.game.places import AXEL_II, COMPUTER_ROOM, COURTYARD_SHADOWS, HALL
from scenarios.game.switches import PROFILE
from tests.judge.synthetic import CLONE, FOE, FRIEND, HOST, OWN, RELAY, Run, scene

BARRIER = "[combat-admission]"
TARGET = "[enemy-target]"
AXEL = AXEL_II.location


def room(at):
    return f"room={at.logged_room} door={at.door} map={at.map} btl={at.btl} evt={at.evt}"


def load(at):
    return f"[warp] load complete serial=9 transition=8 {room(at)}"


def arrival(seat, epoch, at):
    return f"[enemysync] {'client' if seat else 'host'} arrived epoch={epoch} {room(at)}"


def state_hash(epoch, tick, progress="AAAA0001"):
    return (
        f"[statehash] role=host epoch={epoch} frame={tick // 16} {room(AXEL)} enemies=00C0FFEE "
        f"progress={progress} count=1 unmatched=0 observed=1 tickMs={tick}"
    )


def published(version, digest):
    kind = "full" if version == 1 else "delta"
    return f"[progresssync] host {kind} version={version} spans=1 bytes=3 hash={digest}"


def applied(version, digest):
    return (
        f"[progresssync] apply version={version} spans=1 bytes=3 hash={digest} "
        "personal_before=11112222 personal_after=11112222 personal_unchanged=1"
    )


def hit(attacker, victim=OWN, frame=700):
    return (
        f"[hit] frame {frame} attacker={attacker} (handle 81230000) atkp=9 -> "
        f"victim=P_EX110_BTLF@{victim:X} damage=3 stat=0 hpBefore=22"
    )


def hp_loss(victim=OWN, frame=700, left=19):
    return (
        f"[hp] frame {frame} victim=P_EX110_BTLF type=0 actor={victim:016X} idx=0 "
        f"delta={left - 22} react=0 -> {left} | stack 3D5E9A"
    )


def dealt(victim=CLONE, frame=500):
    return f"[apply] frame {frame} op=1 amount=1 -> P_EX110_BTLF@{victim:X} status=0 hp 22 -> 21"


def loss_in_hold(victim, delta=-1, incarnation=1):
    return (
        f"{BARRIER} hp-loss-during-hold actor={victim:X} delta={delta} result={22 + delta} "
        f"incarnation={incarnation} elapsedMs=900"
    )


def motion(number, body=CLONE):
    return (
        f"[puppet 0] frame 910 motion 0 -> {number} (stream {number}, time 1.0) actor={body:016X}"
    )


def lease_line(head, number=1, epoch=4, **changed):
    outcome = changed.get("outcome", "all-arrived")
    admitted = outcome == "all-arrived"
    fields = {
        "incarnation": number,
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
        "challenge": f"C0DE00000000000{number}",
    }
    return f"{BARRIER} {head} " + " ".join(f"{k}={v}" for k, v in (fields | changed).items())


def enter(run, epoch, at):
    for seat in (HOST, FRIEND):
        run.log(seat, load(at), arrival(seat, epoch, at))
    return run


def session(env=None):
    run = Run(env=env).log(RELAY, "[Server] Running.")
    for seat in (HOST, FRIEND):
        run.log(seat, f"{BARRIER} configured=1 enabled=1 deadlineMs=15000 deferred=0,1 owned=3,4")
    run.log(HOST, published(1, "AAAA0001")).log(FRIEND, applied(1, "AAAA0001"))
    enter(run, 3, HALL.location)
    return run.log(HOST, state_hash(3, 50_000)).log(FRIEND, state_hash(3, 50_600)).wait(1)


def births(own, clone):
    return (
        f"[missing-party] born site=tt20-137 bound=1 clone={CLONE:X} cloneObject={clone.object_id} "
        f"cloneKey={clone.key} local={OWN:X} localKey={own.key} status=A000 localStatus=A278",
        f"[prologue] construction at=02/14 evt=137 load=8 bound=1 clone={CLONE:X} reason=bound",
        load(AXEL),
    )


def hold(run, number=1, epoch=4, bodies=(DUAL_WIELD, DUAL_WIELD)):
    """From the host's load to the friend's."""
    run.log(HOST, *births(*bodies))
    for group, mask in enumerate(("00000003", "0000001B")):
        run.log(
            HOST,
            f"{BARRIER} deferred group={group} caller=3ACC03 incarnation={number} load=9 "
            f"transition=8 room=02/14 btl=137 event=7FF6000A0000 mask={mask} owned=18 seats=1 "
            f"deadlineMs=15000 challenge=C0DE00000000000{number}",
        )
    run.log(HOST, f"{BARRIER} published epoch={epoch} incarnation={number} bound=1")
    run.log(HOST, arrival(HOST, epoch, AXEL))
    return run.log(FRIEND, *births(*reversed(bodies))).wait(1)


def admit(run, number=1, epoch=4):
    run.wait(1).log(FRIEND, arrival(FRIEND, epoch, AXEL))
    run.log(FRIEND, f"{BARRIER} client ack queued epoch={epoch} seq=1 room=02/14 btl=137")
    return run.log(
        HOST,
        f"{BARRIER} ack slot=1 epoch={epoch} result=accepted incarnation={number} missingSeats=0",
        lease_line("decided", number, epoch),
        lease_line("released admitted", number, epoch),
    )


def admitted():
    return admit(hold(session()))


def ended(outcome, elapsed=2000, run=None):
    heads = ("decided", "released failed-barrier native-fallback")
    lines = (lease_line(head, outcome=outcome, elapsedMs=elapsed) for head in heads)
    return (run or hold(session())).log(HOST, *lines)


def timed_out(elapsed=15016, env=None):
    run = hold(session(env)).log(FRIEND, arrival(FRIEND, 4, AXEL))
    run.log(FRIEND, f"{BARRIER} client ack withheld epoch=4 (KH2COOP_COMBAT_ADMISSION_ACK=0)")
    return ended("deadline", elapsed, run.wait(14))


def take_continue(run):
    way = "from=02/14 btl=137 to=02/15 door=99 map=2 btl=0 evt=0"
    return run.log(HOST, f"{BARRIER} continue-retry {way} transition=9 armed=0")


def retried():
    run = enter(enter(take_continue(admitted()), 5, COMPUTER_ROOM), 6, HALL.location)
    return admit(hold(run, 2, 7), 2, 7)


def down_and_revive(run, owner):
    episode = f"episode=5EED00000000000{owner}"
    run.log(owner, f"[downed] gate intercept mode=4 logical=1 {episode} actor={OWN:X} hp=3")
    run.log(1 - owner, f"[downed] revive-request sent=1 target={owner} {episode} seq=1")
    run.log(owner, "[downed] revive returned hp=5/22 flags9B8=0x0 logical=1 fault=0 state=1")


def encounter(sora=None, spoil=lambda moment, seat, seen: seen):
    """The whole dual-wield fixture. `spoil` may change each scene as it is observed."""
    bodies = [SORA if seat == sora else DUAL_WIELD for seat in (HOST, FRIEND)]
    run = hold(session({sora: {PROFILE: "0x54"}}), bodies=bodies)

    def at_axel(moment):
        seen = scene(AXEL, *bodies, mask=0x1B), scene(AXEL, *bodies[::-1], mask=3)
        return [spoil(moment, seat, one) for seat, one in enumerate(seen)]

    with run.window("hits", at_axel("before"), at_axel("after")):
        run.log(HOST, loss_in_hold(CLONE))
        for seat in (HOST, FRIEND):
            run.log(seat, hp_loss(CLONE, 500, 21), dealt())
            run.call(seat, "hit", "damage", "--victim", hex(CLONE), hpBefore=22, hpAfter=21)
    admit(run)
    for seat in (HOST, FRIEND):
        run.log(seat, state_hash(4, 70_000), hit("B_EX110"), hp_loss())
    for owner in (FRIEND, HOST):
        down_and_revive(run, owner)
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


def stats(**counts):
    names = "searches rewrites forwards forwardFailed vetoes ownerApplied ownerRefused"
    fields = dict.fromkeys(names.split(), 0) | counts
    return f"{TARGET} stats frame=900 role=1 " + " ".join(f"{k}={v}" for k, v in fields.items())


def targeted(mode):
    run = enter(Run(), 2, COURTYARD_SHADOWS)
    return run.log(
        HOST,
        f"[privatestatus] kind=3 serial=1 tid=7 actor={CLONE:X} local={OWN:X} status=A000",
        f"{TARGET} configure requested=1 schema=2 allow=302 mirror={mode}",
        f"{TARGET} search-swap ok=1",
        f"{TARGET} assign frame=300 enemy={FOE:X} target=1 owner=1 mode=2 objectId=302",
        stats(searches=4, rewrites=1),
    ).wait(6)


def mirror_hit(victim=OWN):
    return (
        f"[enemy-mirror] hit frame=700 netId=1 actor={FOE:X} driven=1 runStart=400 runFrames=300 "
        f"motion=201 time=9.0 setMotion=201 setFrame=690 cursor=910 atkp=9 "
        f"victim=P_EX100@{victim:X} damage=3 stat=0 updates=300 skips=300"
    )


def mirrored():
    return targeted(1).log(FRIEND, mirror_hit(), hit("M_EX020"), hp_loss(), stats()).wait(1)


def forward(seq):
    return f"{TARGET} forward frame=800 owner=1 netId=1 objectId=302 damage=3 seq={seq} sent=1"


def remote_hit(seq, refusal=0):
    return (
        f"{TARGET} remote-hit seq={seq} objectId=302 attackId=9 damage=3 hpBefore=22 "
        f"refusal={refusal} native={0 if refusal else 19} invulnOverride=0"
    )


def forwarded():
    """One swing in the warm-up, which lands locally, and one that is forwarded."""
    run = targeted(0).log(FRIEND, f"{TARGET} authority-rx frame=300 seq=2 slotMask=2 mode=0 held=1")
    run.log(FRIEND, hit("M_EX020", frame=330), hp_loss(frame=330))
    run.log(HOST, forward(1)).log(FRIEND, remote_hit(1, refusal=7)).wait(6)
    veto = f"{TARGET} veto frame=700 attacker={FOE:X} objectId=302 amount=3"
    run.log(FRIEND, hit("M_EX020"), veto).log(HOST, forward(2))
    return run.log(FRIEND, remote_hit(2), stats(vetoes=1, ownerApplied=1, ownerRefused=1)).wait(6)
