"""Try each command and channel on a booted game. A probe gives what it saw, or raises."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from math import dist

from clips.errors import ClipError
from runner.control.channels import OpenChannel, request_kill
from runner.control.game import Game
from runner.control.window_check import WindowView
from runner.doctor import memory_probes
from runner.doctor.checklist import Checklist
from runner.doctor.probed_game import NotTried, ProbedGame, expect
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


async def _process(probed: ProbedGame) -> str:
    pid, name = probed.game.pid, probed.config.game_process
    listed = (await probed.stage.tools.call(["instances"]))["instances"]
    expect("the games that kh2ctl owns", [g["processId"] for g in listed if g["owned"]], [pid])
    if pid not in [game.pid for game in processes.named(name)]:
        raise RigError(
            f"the game's process is not named {name!r}, so somebody else's game would go "
            "unnoticed during a run. Set 'game_process' in rig.yaml"
        )
    return f"pid {pid} is owned, and is named {name}"


async def _log(probed: ProbedGame) -> str:
    if not (lines := probed.game.log.text().count("\n")):
        raise RigError(f"the log that launch named is missing or empty: {probed.game.log_path}")
    return f"{lines} lines in {probed.game.log_path}"


def _open(game: Game, channel: Channel) -> OpenChannel:
    if opened := game.channel(channel):
        return opened
    raise RigError(
        f"there is no mapping {channel.name(game.pid)}. Run in the game's own Windows logon"
    )


async def _warp_channel(probed: ProbedGame) -> str:
    game = probed.game
    _open(game, WARP)
    before, deadline = game.frame(), probed.stage.now() + ANSWER_SECONDS
    while game.frame() == before:
        if probed.stage.now() > deadline:
            raise RigError(f"the frame counter stays at {before}, so every run would end as a hang")
        await asyncio.sleep(0.05)
    return f"version {game.overrides.channel(WARP).version}, and its frame counter runs"


async def _input(probed: ProbedGame) -> str:
    before = await probed.position()
    for stick in (1, -1):  # a wall may be in the way of one
        await probed.game.hold(400, {"ly": stick})
        if (moved := dist(before, await probed.position())) > 1:
            return f"the stick moved the player {moved:.0f} units"
    raise RigError("the player did not move under the stick")


async def _poke(probed: ProbedGame) -> str:
    game, own = probed.game, await probed.own_actor()
    for team in (0, own["team"]):
        await game.poke(address_of(own), ActorAt.TEAM, team)
        expect("the team after a poke", (await probed.own_actor())["team"], team)
    return "the player's team was changed and put back"


async def _hit(probed: ProbedGame) -> str:
    own = await probed.own_actor()
    if own["hp"] <= 1:
        raise NotTried("the player has 1 HP")
    reply = await probed.game.command("hit", "damage", "--victim", own["address"], "--amount", 1)
    expect("hpBefore", reply["hpBefore"], own["hp"])
    await probed.game.command("hit", "claims")
    return f"1 damage took the player's HP from {reply['hpBefore']} to {reply['hpAfter']}"


async def _warp(probed: ProbedGame) -> str:
    world, room, *_ = await probed.game.location()
    result = await perform(Warp(world=world, room=room), probed.stage)
    expect("the room after it", (await probed.game.location())[:2], (world, room))
    return f"reloaded the room in {(result or {})['seconds']} s"


async def _pictures(probed: ProbedGame) -> str:
    game, stage = probed.game, probed.stage
    for state in ("on", "off"):
        await game.command("overlay", state)
    rate = (await game.command("fps", "--window-ms", 500))["fps"]
    shot = await stage.camera.capture(game, stage.folder.claim("doctor", ".png"))
    return f"{shot['width']}x{shot['height']} at {rate} fps"


async def _window(probed: ProbedGame) -> str:
    try:
        view = await probed.stage.camera.window_view(probed.game)
        if view is not WindowView.MATCHES:
            raise ClipError(view.value)
    except ClipError as error:
        if probed.config.clips == "screen":
            raise RigError(f"{error}. Use 'clips: auto'") from None
        return f"clips will be the game's own, because {error}"
    return str(view.value)


async def _clip(probed: ProbedGame) -> str:
    path = probed.stage.folder.claim("doctor", ".mp4")
    receipt = await probed.stage.camera.film(probed.game, path, 1, background=False).finished()
    if not receipt["ok"]:
        raise RigError(receipt["error"])
    return f"{receipt.get('frames')} frames in {path.name}"


async def _dump(probed: ProbedGame) -> str:
    path = probed.stage.folder.claim("doctor", ".dmp")
    await probed.game.command("dump", "--out", path)
    size = path.stat().st_size
    path.unlink()
    return f"{size} bytes"


async def _mute(probed: ProbedGame) -> str:
    return f"{(await probed.game.command('mute'))['sessions']} audio sessions"


async def _network(probed: ProbedGame) -> str:
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind((LOOPBACK, 0))
        port = spare.getsockname()[1]
    await perform(Relay(port=port), probed.stage)
    await perform(Runtime(role="player"), probed.stage)
    return f"the runtime joined the relay on port {port}"


async def _avatarctl(probed: ProbedGame) -> str:
    if any(preflight.missing_programs(probed.config, ["avatarctl"])):
        raise NotTried("avatarctl is missing")
    reply = await peek_bridge(probed.stage, probed.game, 0.5)
    return f"the local pose is published {reply['localFramesPerSecond']} times a second"


async def _downed_channel(probed: ProbedGame) -> str:
    downed, own = _open(probed.game, DOWNED), await probed.own_actor()
    expect("its state", downed[DownedAt.STATE], DownedState.READY.value)
    expect("its HP", downed[DownedAt.HP], own["hp"])
    _, answer = await request_kill(downed, ANSWER_SECONDS)
    expect("the answer to Kill", answer, DownedResult.Ok.name)
    return f"version {probed.game.overrides.channel(DOWNED).version}, and it obeyed a Kill"


PROBES: dict[str, Callable[[ProbedGame], Awaitable[str]]] = {
    "process": _process,
    "log": _log,
    "warp channel": _warp_channel,
    **memory_probes.PROBES,
    "input": _input,
    "poke": _poke,
    "hit": _hit,
    "capture": _pictures,
    "window": _window,
    "clip": _clip,
    "dump": _dump,
    "mute": _mute,
    "warp": _warp,
    "relay and runtime": _network,
    "avatarctl peek": _avatarctl,
    "downed channel": _downed_channel,  # last, because it leaves the player down
}


async def probe(checklist: Checklist, config: RigConfig, stage: Stage) -> None:
    if not (stage.games and stage.games[0].in_play):
        return
    checklist.note("boot", f"a save was loaded in {stage.now():.0f} s")
    probed = ProbedGame(config, stage, stage.games[0])
    for subject, attempt in PROBES.items():
        try:
            checklist.note(subject, await attempt(probed))
        except NotTried as why:
            checklist.advise(subject, [f"not tried, because {why}"])
        except KeyError as error:
            checklist.require(subject, [f"the reply has no field {error}"])
        except Exception as error:
            checklist.require(subject, [finding_for(error).message])
