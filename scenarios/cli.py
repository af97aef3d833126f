"""The `scenarios` command."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from scenarios.builder.files import SCHEMA_FILE, as_text, schema_text
from scenarios.builder.legs import ROUTES
from scenarios.declaration import to_json
from scenarios.documents import read_document
from scenarios.format.loading import BUNDLED
from scenarios.generators import catalogue
from scenarios.reference import reference_page

SOURCE_TREE = BUNDLED.parent.parent
REFERENCE_PAGE = SOURCE_TREE / "docs" / "reference.md"


def generated_files(folder: Path) -> dict[Path, str]:
    files = {folder / f"{plan.name}.json": as_text(plan.document()) for plan in catalogue()}
    for name, route in ROUTES.items():
        steps = [step.as_written() for step in route.steps]
        files[folder / name] = as_text(to_json(route) | {"steps": steps})
    files[folder / SCHEMA_FILE] = schema_text()
    return files | ({REFERENCE_PAGE: reference_page()} if folder == BUNDLED else {})


def _list() -> int:
    paths = sorted(BUNDLED.glob("*.json"))
    width = max(len(path.name) for path in paths)
    for path in paths:
        print(f"{path.name:<{width}}  {read_document(path)['description']}")
    print(f"\nThey are in {BUNDLED}. Run one with: runner NAME")
    return 0


def _generate(folder: Path, only_check: bool) -> int:
    files = generated_files(folder)
    stale = [
        path
        for path, text in files.items()
        if not path.is_file() or path.read_text("utf-8", "replace") != text
    ]
    if only_check:
        strays = set(folder.rglob("*.json")) - set(files) if folder == BUNDLED else set()
        for path in (*stale, *strays):
            print(f"{path} is not what `scenarios generate` writes", file=sys.stderr)
        return 1 if stale or strays else 0
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(files[path], encoding="utf-8", newline="\n")
    print(f"wrote {len(stale)} of {len(files)} files; the scenarios are in {folder}")
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("scenarios", description="List or generate the bundled scenarios.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("list", help="show the bundled scenarios")
    generate = commands.add_parser("generate", help="write their JSON, routes and schema")
    # An installed package is left alone.
    usual = BUNDLED if (SOURCE_TREE / "pyproject.toml").is_file() else Path("bundled")
    generate.add_argument(
        "--out", type=Path, default=usual, metavar="DIR", help=f"default: {usual}"
    )
    generate.add_argument("--check", action="store_true", help="write nothing; exit 1 if stale")
    options = parser.parse_args(argv)
    try:
        return _list() if options.command == "list" else _generate(options.out, options.check)
    except OSError as error:
        print(f"{error.filename}: {error.strerror}", file=sys.stderr)
        return 1
