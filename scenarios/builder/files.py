"""Write generated JSON with one step on each line, so that it is easy to read and diff."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scenarios.format.schema import scenario_schema

SCHEMA_FILE = "schema/scenario.schema.json"


def as_text(document: Mapping[str, Any]) -> str:
    def spelt(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {json.dumps(step)}" for step in value) + "\n  ]"
        return json.dumps(value)

    entries = (f"  {json.dumps(key)}: {spelt(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(entries) + "\n}\n"


def schema_text() -> str:
    return json.dumps(scenario_schema(), separators=(",", ":")) + "\n"


def write_schema(folder: Path) -> None:
    (folder / SCHEMA_FILE).parent.mkdir(parents=True, exist_ok=True)
    (folder / SCHEMA_FILE).write_text(schema_text(), encoding="utf-8", newline="\n")
