"""The live rig for a whole suite."""

from contextlib import ExitStack, closing
from typing import Self

from runner.rig.config import RigConfig
from runner.rig.interface import RigUnavailable
from runner.rig.live import preflight
from runner.rig.live.children import Children
from runner.rig.live.lock import rig_lock
from runner.rig.live.rig import LiveRig
from runner.rig.live.system import system
from runner.rig.needs import Needs


class LockedRig:
    """Holds the lock and keeps the machine awake. Leaving it ends every process that we started."""

    def __init__(self, config: RigConfig) -> None:
        self.config = config

    def __enter__(self) -> Self:
        checkout, state = self.config.checkout, self.config.state
        for problem in preflight.missing_desktop():
            raise RigUnavailable(problem)
        if not checkout.is_dir():
            raise RigUnavailable(f"{checkout} is not a folder. Correct 'checkout' in rig.yaml")
        with ExitStack() as held:
            try:
                state.mkdir(parents=True, exist_ok=True)
                held.enter_context(rig_lock(state))
                self._children = held.enter_context(closing(Children(state)))
            except OSError as error:
                raise RigUnavailable(f"cannot take the rig's lock in {state}: {error}") from error
            held.enter_context(system.kept_awake())
            self._held = held.pop_all()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._held.close()

    @property
    def left_by_dead_run(self) -> list[int]:
        """The pids of the processes that a killed run left behind. They have been ended."""
        return self._children.left_by_dead_run

    def unchecked_rig(self) -> LiveRig:
        return LiveRig(self.config, self._children)

    def rig_for(self, needs: Needs) -> LiveRig:
        """A rig for one run. Call it outside any event loop, after closing the previous rig."""
        rig = self.unchecked_rig()
        if problems := preflight.problems(rig, needs):
            rig.close()
            raise RigUnavailable("\n".join(problems))
        return rig
