"""Command lines as the rig's programs read them: `--flag value`, in any order, and no `=`."""

from collections.abc import Collection, Sequence


class Refusal(Exception):
    """The program will not do it. The message is what it prints."""


def parse_integer(text: str, what: str) -> int:
    try:
        return int(text, 16 if text.lower().lstrip("-").startswith("0x") else 10)
    except ValueError:
        raise Refusal(f"Invalid integer for {what}: {text}") from None


def parse_number(text: str, what: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise Refusal(f"Invalid number for {what}: {text}") from None


class Arguments:
    """`flags` take a value; `switches` stand alone. Both are lists of words, space-separated."""

    def __init__(
        self, words: Sequence[str], flags: str, switches: str = "", ignore_unknown: bool = False
    ) -> None:
        self._given: dict[str, str] = {}
        valued, bare = flags.split(), switches.split()
        remaining = iter(words)
        for word in remaining:
            if word in bare:
                self._given[word] = ""
            elif word in valued:
                value = next(remaining, None)
                if value is None:
                    raise Refusal(f"Missing value for {word}")
                self._given[word] = value
            elif not ignore_unknown:
                raise Refusal(f"Unknown argument: {word}")

    def has(self, flag: str) -> bool:
        return flag in self._given

    def text(self, flag: str, default: str | None = None) -> str:
        """Without a default the flag is required, here and below."""
        value = self._given.get(flag, default)
        if value is None:
            raise Refusal(f"{flag} is required")
        return value

    def choice(self, flag: str, choices: Collection[str], default: str | None = None) -> str:
        value = self.text(flag, default)
        if value not in choices:
            raise Refusal(f"Unknown value for {flag}: {value}")
        return value

    def integer(
        self, flag: str, default: int | None = None, low: int = 0, high: int = 2**63 - 1
    ) -> int:
        if default is not None and flag not in self._given:
            return default
        value = parse_integer(self.text(flag), flag)
        if not low <= value <= high:
            raise Refusal(f"{flag} must be in {low}..{high}")
        return value

    def number(self, flag: str, default: float, low: float, high: float) -> float:
        value = parse_number(self._given[flag], flag) if flag in self._given else default
        if not low <= value <= high:
            raise Refusal(f"{flag} must be in {low:g}..{high:g}")
        return value

    def versions(self, build: str, mod: str) -> dict[str, str]:
        """What a relay and a runtime must agree on."""
        defaults = {"build": build, "content": "none", "mod": mod}
        return {name: self.text(f"--{name}", default) for name, default in defaults.items()}
