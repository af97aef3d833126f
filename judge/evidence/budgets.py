"""The kinds of line that the mod stops logging after a while.

Once a budget is spent, a missing line proves nothing, unless a counter in a `stats` line shows
that none was left out.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from judge.evidence.log import Log


class LineBudget(NamedTuple):
    heads: tuple[str, ...]  # the start of each kind of line that draws on it
    limit: int
    excluding: str = ""  # lines with a head that draw on another budget
    counters: tuple[str, ...] = ()  # the fields of the tag's `stats` line that count the events

    @property
    def tag(self) -> str:
        return self.heads[0].partition("]")[0] + "]"

    def spent_message(self, log: Log) -> str:
        return f"{log.name} had used up its {self.limit} `{self.heads[0].strip()}` lines"


TAG = re.compile(r"\[(?!a-z)[a-z][a-z-]+( \d)?\](?![*+])")
BOSS_ATTACKER = " attacker=B_"
SYNC_LINES = (
    "host death epoch",
    "client: host death epoch",
    "host native kill",
    "spawn ",
    "host manifest",
    "client: local spawn",
    "role",
    "room instance",
)
MIRROR_RUN_EVENTS = (
    "take-over",
    "release ",
    "gap-release",
    "retire",
    "record-withdraw",
    "field-withdraw",
)

BOSS_HITS = LineBudget(("[hit] ",), 60)
OTHER_HITS = LineBudget(("[hit] ",), 60, excluding=BOSS_ATTACKER)
HP_LOSSES = LineBudget(("[hp] ",), 40)
DOWNS = LineBudget(("[downed] gate intercept",), 16)
MIRROR_HITS = LineBudget(("[enemy-mirror] hit ",), 512, counters=("hits",))
ASSIGNS = LineBudget(("[enemy-target] assign ",), 64, counters=("rewrites",))
VETOES = LineBudget(("[enemy-target] veto ",), 64, counters=("vetoes",))
FORWARDS = LineBudget(("[enemy-target] forward ",), 256, counters=("forwards", "forwardFailed"))
REMOTE_HITS = LineBudget(
    ("[enemy-target] remote-hit seq=",), 256, counters=("ownerApplied", "ownerRefused")
)
DROPPED_HITS = LineBudget(("[enemy-target] remote-hit admission refused",), 32)
CLAIM_NOTES = LineBudget(("[hitclaim] ",), 512)
BOSS_CHOICES = LineBudget(("[enemy-target] boss-target ",), 256)
ADVERTISEMENTS = LineBudget(("[enemy-target] authority-rx ",), 64)
BUDGETS = [
    BOSS_HITS,
    OTHER_HITS,
    HP_LOSSES,
    DOWNS,
    MIRROR_HITS,
    ASSIGNS,
    VETOES,
    FORWARDS,
    REMOTE_HITS,
    LineBudget(("[drop] ",), 60),
    LineBudget(("[downed] gate pass ",), 16),
    LineBudget(("[hitwitness] ",), 64),
    CLAIM_NOTES,
    LineBudget(("[mission-mirror] client end deferred",), 64),
    LineBudget(tuple(f"[enemysync] {head}" for head in SYNC_LINES), 400),
    LineBudget(tuple(f"[enemy-mirror] {head}" for head in MIRROR_RUN_EVENTS), 512),
    LineBudget(("[enemy-mirror] brain-", "[enemy-mirror] cull-"), 48),
    LineBudget(("[enemy-mirror] refused-far ",), 16),
    LineBudget(("[enemy-target] authority frame=",), 64),
    ADVERTISEMENTS,
    BOSS_CHOICES,
    DROPPED_HITS,
    LineBudget(("[enemy-target] authority admission refused",), 32),
    LineBudget(("[axel-boundary] site=",), 16384),
]


def _lines_used(log: Log, budget: LineBudget) -> int:
    whole = Log(log.file, log.end)
    drawn = sum(whole.count(head) for head in budget.heads)
    if drawn < budget.limit or "[hit] " not in budget.heads:
        return drawn
    by_bosses = sum(BOSS_ATTACKER in line.text for line in whole.find(budget.heads[0]))
    return drawn - by_bosses if budget.excluding else by_bosses


def is_spent(log: Log, budget: LineBudget) -> bool:
    """Whether the game had stopped logging these lines by the end of `log`."""
    return _lines_used(log, budget) >= budget.limit


def left_out(log: Log, budget: LineBudget) -> int | None:
    """How many events went unlogged: 0 within the budget, and None if there is no telling."""
    if not is_spent(log, budget):
        return 0
    last = max(log.last_number(head) for head in budget.heads)
    stats = list(Log(log.file, log.end).after(last).find(f"{budget.tag} stats "))
    if not stats or not budget.counters:
        return None
    counts = [re.search(rf" {name}=(\d{{1,18}})\b", stats[-1].text) for name in budget.counters]
    if not all(counts):
        return None
    return max(sum(int(count[1]) for count in counts if count) - _lines_used(log, budget), 0)


def _asks_for(pattern: str, budget: LineBudget) -> bool:
    """Whether a scenario's literal text or regular expression is after these lines."""
    text = pattern.replace("\\", "")
    if "[hit] " in budget.heads and (attacker := re.search(r"attacker=([A-Z])", text)):
        return (attacker[1] == "B") != bool(budget.excluding) and "[enemy-" not in text
    if (tag := TAG.search(text)) and tag[0] != budget.tag:
        return False
    for head in budget.heads:
        subject = head.removeprefix(budget.tag).strip()
        if head.strip() in text or (len(text.strip()) > 3 and text in head):
            return True
        if len(subject) > 3 and re.match(rf"\W*{re.escape(subject)}(?![a-z])", text):
            return True
    return False


@lru_cache(maxsize=1024)
def _asked_for(pattern: str) -> tuple[LineBudget, ...]:
    return tuple(budget for budget in BUDGETS if _asks_for(pattern, budget))


def _words(text: str) -> set[str]:
    """Its words and keys, less the values and whatever is regular-expression syntax."""
    bare = re.sub(r"\(\?P<\w+>|\\[A-Za-z]|\[[^\]]*\][*+{]|(?<==)[^ ]+", " ", text)
    return set(re.findall(r"[A-Za-z][A-Za-z]+", bare))


def _resembles(log: Log, pattern: str, budget: LineBudget) -> bool:
    """For a pattern with no tag: whether all of its words are in one of these lines."""
    whole, words = Log(log.file, log.end), _words(pattern)
    if whole.count(budget.tag) < budget.limit or not is_spent(log, budget):
        return False
    lines = (line.text for head in budget.heads for line in islice(whole.find(head), 64))
    return any(pattern in line or (words and words <= _words(line)) for line in lines)


def spent_budget_for(log: Log, pattern: str) -> LineBudget | None:
    """The budget that may have hidden lines which `pattern` would match."""
    asked: Iterable[LineBudget] = _asked_for(pattern)
    if not asked and pattern.strip() and not TAG.search(pattern.replace("\\", "")):
        asked = (budget for budget in BUDGETS if _resembles(log, pattern, budget))
    return next((budget for budget in asked if left_out(log, budget) != 0), None)
