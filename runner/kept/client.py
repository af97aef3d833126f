"""Pass a command line to the keeper, and show what it answers. This must start quickly."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from judge.report.terminal import say
from judge.status import ExitCode
from runner.json_answer import json_answer
from runner.kept.channel import BROKEN, KeeperFolder, Message, Wire, connect, receive, send
from runner.rig.config import RigConfig, choose_rig
from runner.rig.interface import RigUnavailable
from scenarios.game.switches import PREFIX

LOG = "keeper.log"
WAY_IN = "Keep some with `runner FILE --until STEP --keep`"


def ask_keeper(options: Namespace, argv: Sequence[str]) -> int:
    with json_answer(wanted=options.json) as answer:
        config = choose_rig(
            options.rig, Path.cwd(), [*filter(Path.exists, map(Path, options.files))]
        )
        folder = KeeperFolder(config)
        is_first = options.keep and options.from_ is None
        wire = _start_keeper(folder) if is_first else connect(folder.note())
        reply = (wire and _converse(wire, argv)) or _no_games(folder, release=options.release)
        answer.clear()
        answer |= reply["answer"]
        return int(reply["code"])


def refuse_if_kept(config: RigConfig | None) -> None:
    """Kept games of the other rig are in nobody's way."""
    folder = KeeperFolder(config)
    if folder.note().get("rig") == ("live" if config else "simulated"):
        _refuse_a_living_keeper(folder)


def _refuse_a_living_keeper(folder: KeeperFolder) -> None:
    if wire := connect(note := folder.note()):
        wire.close()
        raise RigUnavailable(
            f"games are kept on it, by pid {note['pid']}. Play on them with `runner FILE --from "
            "STEP`, or end them with `runner --release`"
        )


def _start_keeper(folder: KeeperFolder) -> Wire:
    import subprocess

    from runner.rig.live.system import system

    _refuse_a_living_keeper(folder)
    try:
        folder.create()
        folder.remove_note()
        # It gets none of our own streams: a script that reads them would wait for it to end.
        with (folder.path / LOG).open("wb") as log:
            keeper = subprocess.Popen(
                [sys.executable, "-m", __package__],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                **system.tool_options(),
            )
    except OSError as error:
        raise RigUnavailable(f"cannot start the keeper in {folder.path}: {error}") from None
    assert keeper.stdout
    with keeper.stdout, suppress(ValueError):
        if wire := connect(json.loads(keeper.stdout.readline())):
            return wire
    raise RigUnavailable(f"the keeper did not start; see {folder.path / LOG}")


def _converse(wire: Wire, argv: Sequence[str]) -> Message | None:
    """The keeper's reply, or None if it has ended without one."""
    reply = None
    switches = {k: v for k, v in os.environ.items() if k.upper().startswith(PREFIX)}
    with closing(wire), suppress(*BROKEN):
        send(wire, argv=list(argv), cwd=str(Path.cwd()), switches=switches)
        # After its last reply, wait for the keeper's exit, which ends the connection.
        while reply is None or reply["isLast"]:
            try:
                if "code" in (message := receive(wire)):
                    reply = message
                else:
                    say(message["text"], error=message["isError"], end="")
            except KeyboardInterrupt:
                send(wire, stop=True)
    return reply


def _no_games(folder: KeeperFolder, *, release: bool) -> Message:
    """Say what became of the games. Only `--release` is content that they are gone."""
    note = folder.note()
    why = f"their keeper (pid {note['pid']}) was killed" if "pid" in note else note.get("ending")
    message = f"no games are kept: {why}" if why else f"no games are kept. {WAY_IN}"
    code = note.get("code") or (ExitCode.OK if release else ExitCode.RIG_UNAVAILABLE)
    if release:
        folder.remove_note()
    say(message, error=True)
    return {"code": code, "answer": {"ok": False, "error": message} if code else {"ok": True}}
