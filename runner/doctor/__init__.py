"""`runner --doctor`: check a live rig, and say how to mend it."""

from contextlib import ExitStack

from judge.report.terminal import say
from runner.doctor.chart import Chart
from runner.doctor.standing import check_files, check_kh2ctl
from runner.rig.config import RigConfig
from runner.rig.interface import UNAVAILABLE, RigUnavailable
from runner.rig.live.bench import LiveBench


def doctor(config: RigConfig, boot: bool) -> int:
    """Gives the exit code. With `boot`, a rig that looks sound is also tried on real games."""
    chart = Chart()
    say(f"checkout: {config.checkout}", "bold")
    check_files(chart, config)
    with ExitStack() as held:
        try:
            bench = held.enter_context(LiveBench(config))
        except RigUnavailable as error:
            chart.require("lock", [str(error)])
        else:
            chart.note("lock", "free")
            check_kh2ctl(chart, bench)
            if boot and chart.problems:
                say("no game is booted until these are mended")
            elif boot:
                from runner.doctor.trial import try_games

                try_games(chart, bench)
    say(f"{chart.problems} to mend" if chart.problems else "nothing to mend", "bold")
    return UNAVAILABLE if chart.problems else 0
