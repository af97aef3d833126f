"""Try each command and channel on a booted game. A probe gives what it saw, or raises."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from math import dist

from runner.control.channels import OpenChannel, request_kill
from runner.control.game import Game
from runner.doctor import memory_probes
from runner.doctor.chart import Chart
from runner.doctor.patient import NotTried, Patient, expect
from runner.play.reads import peek_bridge
from runner.play.stage import Stage, finding_for
from runner.rig.config import RigConfig
from runner.rig.interface import RigError
from runner.rig.live import preflight, processes
from runner.steps import perform
from scenarios.format.steps.games import LOOPBACK, Relay, Runtime, Warp
from scenarios.game.channels import DOWNED, WARP, Channel, DownedAt, DownedResult, DownedState
from scenarios.game.memory import ActorAt
from scenarios.game.objects import address_of

ANSWER_SECONDS = 5


async def _process(patient: Patient) -> str:
    pid, name = patient.game.pid, patient.config.game_process
    listed = (await patient.stage.tools.call(["instances"]))["instances"]
    expect("the games that kh2ctl owns", [g["processId"] for g in listed if g["owned"]], [pid])
    if pid not in [game.pid for game in processes.named(name)]:
        raise RigError(
            f"the game's process is not named {name!r}, so somebody else's game would go "
            "unnoticed during a run. Set 'game_process' in rig.yaml"
        )
    return f"pid {pid} is owned, and is named {name}"


async def _log(patient: Patient) -> str:
    if not (lines := patient.game.log.text().count("\n")):
        raise RigError(f"the log that launch named is missing or empty: {patient.game.log_path}")
    return f"{lines} lines in {patient.game.log_path}"


def _open(game: Game, channel: Channel) -> OpenChannel:
    if opened := game.channel(channel):
        return opened
    raise RigError(
        f"there is no mapping {channel.name(game.pid)}. Run in the game's own Windows logon"
    )


async def _warp_channel(patient: Patient) -> str:
    game = patient.game
    _open(game, WARP)
    before, deadline = game.frame(), patient.stage.now() + ANSWER_SECONDS
    while game.frame() == before:
        if patient.stage.now() > deadline:
            raise RigError(f"the frame counter stays at {before}, so every run would end as a hang")
        await asyncio.sleep(0.05)
    return f"version {WARP.version}, and its frame counter runs"


async def _input(patient: Patient) -> str:
    before = await patient.position()
    for stick in (1, -1):  # a wall may be in the way of one
        await patient.game.hold(400, {"ly": stick})
        if (moved := dist(before, await patient.position())) > 1:
            return f"the stick moved the player {moved:.0f} units"
    raise RigError("the player did not move under the stick")


async def _poke(patient: Patient) -> str:
    game, own = patient.game, await patient.own_actor()
    for team in (0, own["team"]):
        await game.poke(address_of(own), ActorAt.TEAM, team)
        expect("the team after a poke", (await patient.own_actor())["team"], team)
    return "the player's team was changed and put back"


async def _hit(patient: Patient) -> str:
    own = await patient.own_actor()
    if own["hp"] <= 1:
        raise NotTried("the player has 1 HP")
    reply = await patient.game.command("hit", "damage", "--victim", own["address"], "--amount", 1)
    expect("hpBefore", reply["hpBefore"], own["hp"])
    await patient.game.command("hit", "claims")
    return f"1 damage took the player's HP from {reply['hpBefore']} to {reply['hpAfter']}"


async def _warp(patient: Patient) -> str:
    world, room, *_ = await patient.game.location()
    result = await perform(Warp(world=world, room=room), patient.stage)
    expect("the room after it", (await patient.game.location())[:2], (world, room))
    return f"reloaded the room in {(result or {})['seconds']} s"


async def _pictures(patient: Patient) -> str:
    game, stage = patient.game, patient.stage
    for state in ("on", "off"):
        await game.command("overlay", state)
    rate = (await game.command("fps", "--window-ms", 500))["fps"]
    shot = await stage.camera.capture(game, stage.folder.claim("doctor", ".png"))
    return f"{shot['width']}x{shot['height']} at {rate} fps"


async def _clip(patient: Patient) -> str:
    path = patient.stage.folder.claim("doctor", ".mp4")
    receipt = await patient.stage.camera.film(patient.game, path, 1, background=False)
    if not receipt["ok"]:
        raise RigError(receipt["error"])
    return f"{receipt.get('frames')} frames in {path.name}"


async def _dump(patient: Patient) -> str:
    path = patient.stage.folder.claim("doctor", ".dmp")
    await patient.game.command("dump", "--out", path)
    size = path.stat().st_size
    path.unlink()
    return f"{size} bytes"


async def _mute(patient: Patient) -> str:
    return f"{(await patient.game.command('mute'))['sessions']} audio sessions"


async def _network(patient: Patient) -> str:
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind((LOOPBACK, 0))
        port = spare.getsockname()[1]
    await perform(Relay(port=port), patient.stage)
    await perform(Runtime(role="player"), patient.stage)
    return f"the runtime joined the relay on port {port}"


async def _avatarctl(patient: Patient) -> str:
    if any(preflight.missing_programs(patient.config, ["avatarctl"])):
        raise NotTried("avatarctl is missing")
    reply = await peek_bridge(patient.stage, patient.game, 0.5)
    return f"the local pose is published {reply['localFramesPerSecond']} times a second"


async def _downed_channel(patient: Patient) -> str:
    downed, own = _open(patient.game, DOWNED), await patient.own_actor()
    expect("its state", downed[DownedAt.STATE], DownedState.READY.value)
    expect("its HP", downed[DownedAt.HP], own["hp"])
    _, answer = await request_kill(downed, ANSWER_SECONDS)
    expect("the answer to Kill", answer, DownedResult.Ok.name)
    return f"version {DOWNED.version}, and it obeyed a Kill"


PROBES: dict[str, Callable[[Patient], Awaitable[str]]] = {
    "process": _process,
    "log": _log,
    "warp channel": _warp_channel,
    **memory_probes.PROBES,
    "input": _input,
    "poke": _poke,
    "hit": _hit,
    "capture": _pictures,
    "clip": _clip,
    "dump": _dump,
    "mute": _mute,
    "warp": _warp,
    "relay and runtime": _network,
    "avatarctl peek": _avatarctl,
    "downed channel": _downed_channel,  # last, because it leaves the player down
}


async def probe(chart: Chart, config: RigConfig, stage: Stage) -> None:
    if not (stage.games and stage.games[0].in_play):
        return
    chart.note("boot", f"a save was loaded in {stage.now():.0f} s")
    patient = Patient(config, stage, stage.games[0])
    for subject, attempt in PROBES.items():
        try:
            chart.note(subject, await attempt(patient))
        except NotTried as why:
            chart.advise(subject, [f"not tried, because {why}"])
        except KeyError as error:
            chart.require(subject, [f"the reply has no field {error}"])
        except Exception as error:
            chart.require(subject, [finding_for(error).message])
