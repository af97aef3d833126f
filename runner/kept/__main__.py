"""The keeper's process. `runner --keep` starts it, and reads its address from stdout."""

import json
from contextlib import redirect_stderr, redirect_stdout, suppress
from queue import Empty

from runner.kept.keeper import Keeper
from runner.kept.server import CommandOutput, Server
from runner.stop_request import StopRequest

FIRST_COMMAND_SECONDS = 10


def main() -> None:
    stop = StopRequest()
    server = Server(on_kill=lambda: stop.request("a command was killed"))
    print(json.dumps(server.contact), flush=True)
    with suppress(Empty):
        keeper = Keeper(server, server.commands.get(timeout=FIRST_COMMAND_SECONDS))
        out, err = (CommandOutput(lambda: keeper.served, is_error=each) for each in (False, True))
        with stop.on_signals(), redirect_stdout(out), redirect_stderr(err):
            keeper.keep(stop)


main()
