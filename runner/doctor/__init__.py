"""`runner --doctor`: check a live rig, and say how to mend it."""

from contextlib import ExitStack, closing

from judge.report.terminal import say
from runner.doctor.checklist import Checklist
from runner.doctor.checks_without_a_game import check_files, check_games
from runner.rig.config import RigConfig
from runner.rig.interface import RigUnavailable
from runner.rig.live.locked_rig import LockedRig
from runner.rig.live.system import system


def doctor(config: RigConfig, boot: bool) -> int:
    """Gives the exit code. With `boot`, a rig that looks sound is also tried on real games."""
    checklist = Checklist()
    say(f"checkout: {config.checkout}", "bold")
    check_files(checklist, config)
    with ExitStack() as held:
        try:
            locked_rig = held.enter_context(LockedRig(config))
        except RigUnavailable as error:
            checklist.require("lock" if system.has_desktop() else "desktop", [str(error)])
        else:
            checklist.note("lock", "free")
            with closing(locked_rig.unchecked_rig()) as rig:
                check_games(checklist, rig)
            if boot and checklist.problems:
                say("no game is booted until these are mended")
            elif boot:
                from runner.doctor.trial_boot import try_games

                try_games(checklist, locked_rig)
    return checklist.conclude()
