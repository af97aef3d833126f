"""Load the users' own steps. Only rig.yaml can name their file; a scenario or a run never can."""

import importlib.util
import sys
from pathlib import Path

from runner.rig.interface import RigUnavailable
from scenarios.format.step import STEPS

MODULE = "twoseat_own_steps"


def load_own_steps(path: Path) -> tuple[str, ...]:
    """Gives the names of the steps that the file adds."""
    from runner.steps import perform

    built_in = dict(STEPS)
    spec = importlib.util.spec_from_file_location(MODULE, path)
    if spec is None or spec.loader is None:
        raise RigUnavailable(f"{path}, named by `steps` in rig.yaml, is not a Python file")
    sys.modules[MODULE] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise RigUnavailable(f"{path} cannot be loaded: {type(error).__name__}: {error}") from None
    added = {name: kind for name, kind in STEPS.items() if built_in.get(name) is not kind}
    for name, kind in added.items():
        if name in built_in or name == "check":
            raise RigUnavailable(f"{path} declares {name!r}, which is a built-in step")
        if kind not in perform.registry:
            raise RigUnavailable(f"{path} declares {name!r} but has no @perform.register for it")
    return tuple(added)
