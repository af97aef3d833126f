"""The keys that routes name, and what each is on the pad."""

from collections.abc import Iterable, Iterator

from scenarios.suggestion import suggest

# Raw key names. A direction of the left stick is (lx, ly).
STICK_KEYS = {"W": (0, 1), "S": (0, -1), "A": (-1, 0), "D": (1, 0)}
BUTTON_KEYS = {
    "ENTER": "cross",
    "SPACE": "circle",
    "F": "triangle",
    "SQUARE": "square",
    "R": "r1",
    "ESCAPE": "start",
    "E": "r2",
    "C": "l2",
    "SHIFT": "l1",
    "UP": "up",
    "DOWN": "down",
    "LEFT": "left",
    "RIGHT": "right",
}
RAW_KEYS = (*STICK_KEYS, *BUTTON_KEYS)
ACTIONS = {
    "up": "W",
    "down": "S",
    "left": "A",
    "right": "D",
    "confirm": "ENTER",
    "attack": "ENTER",
    "jump": "SPACE",
    "react": "F",
    "guard": "SQUARE",
    "lockon": "R",
    "start": "ESCAPE",
}


def unknown_keys(named: Iterable[str], known: Iterable[str]) -> Iterator[str]:
    choices = list(known)
    for key in named:
        if key not in choices:
            yield f"unknown key {key!r}; {suggest(key, choices)}"
