"""Write routes for the pilot's tests, and read its notes."""

import json

from tests.runner.steps.scenes import step

TO_HALL = [
    step("walk", to=[-250, -760], tol=40),
    step("door", to=[-250, -770], push=[0, -600], room=[2, 19]),
]


def pilot(tmp_path, name, *legs, top=None, **fields):
    route = json.dumps({"steps": legs, **(top or {})})
    (tmp_path / f"{name}.json").write_text(route, encoding="utf-8")
    return step("pilot", route=f"{name}.json", name=name, **fields)


def notes(played, name, event):
    lines = (played.folder / name / "pilot.jsonl").read_bytes().splitlines()
    return [row for row in map(json.loads, lines) if row["event"] == event]


def buttons(made):
    return [args[args.index("--buttons") + 1] for args in made if "--buttons" in args]
