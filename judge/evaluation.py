"""One evaluation of a step's expression, linked to the `save` steps that it drew on."""

import ast
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from judge.evidence.budgets import spent_budget_for
from judge.evidence.lines.loggable import unknown_line_of
from judge.evidence.model import Evidence
from judge.functions import Sources
from scenarios.declaration import Role
from scenarios.expressions.errors import ExpressionError, Interruption, MissingReads
from scenarios.expressions.functions import Dist, Function
from scenarios.expressions.pitfalls import PitfallInterpreter
from scenarios.expressions.syntax import references_of
from scenarios.log_lines.build import UnknownLine

# Evaluates one expression of a chain again, with something supposed to be otherwise.
type Supposition = Callable[[Evaluation, Sources], Any]


def sources_of(evidence: Evidence, step: int, field: str, saved: Mapping[str, Any]) -> Sources:
    record = evidence.steps[step]
    return Sources(evidence, saved, record.reads.get(field, {}), record.start)


@dataclass(frozen=True, eq=False)
class Evaluation:
    step: int
    field: str
    source: str
    value: Any
    saved: Mapping[str, Any]  # the entries that it looked up or names
    # All of `saved`, if it computes a key: evaluated again, it may look up another entry.
    all_saved: Mapping[str, Any]
    saves: Mapping[str, Evaluation]  # where those that a `save` made came from
    functions: Collection[type[Function]]  # those that it called
    # Whether it called on the rig, or looked up what a step that acts had stored.
    reads_the_run: bool
    slip: str
    empty_calls: Collection[ast.Call]  # of all() and any(), with no items
    spent_budget: str  # says which lines it searched for after the game had stopped logging them
    unknown_lines: Collection[UnknownLine]  # those that it searched for

    @cached_property
    def chain(self) -> list[Evaluation]:
        """Every `save` that it drew on, however indirectly, in order, and then itself."""
        found, waiting = set(), list(self.saves.values())
        while waiting:
            if (save := waiting.pop()) not in found:
                found.add(save)
                waiting += save.saves.values()
        return [*sorted(found, key=lambda save: save.step), self]

    def value_if(self, supposition: Supposition, evidence: Evidence) -> Any:
        """Its value when the whole chain is evaluated under the supposition."""
        values: dict[Evaluation, Any] = {}
        for link in self.chain:
            again = {name: values[save] for name, save in link.saves.items()}
            saved = {**link.all_saved, **link.saved, **again}
            values[link] = supposition(link, sources_of(evidence, link.step, link.field, saved))
        return values[self]

    def is_reversed_if(self, supposition: Supposition, evidence: Evidence) -> bool:
        try:
            return bool(self.value_if(supposition, evidence)) != bool(self.value)
        except MissingReads:  # it takes a path that the run never read, so it may be
            return True
        except ExpressionError, Interruption:
            return False


def evaluate(
    source: str, step: int, field: str, sources: Sources, saves: Mapping[str, Evaluation]
) -> Evaluation:
    """`saves` has the evaluation behind each entry of `saved` that a `save` made."""
    noted = PitfallInterpreter(sources.saved, sources.answer)
    value = sources.evaluate(source, noted)
    written = {name for role, name in references_of(source) if role is Role.SAVED}
    names = {*noted.saved_names, *written}
    return Evaluation(
        step,
        field,
        source,
        value,
        saved={name: sources.saved[name] for name in names if name in sources.saved},
        all_saved={} if names == written else sources.saved,
        saves={name: saves[name] for name in names if name in saves},
        functions=noted.functions,
        reads_the_run=bool(noted.functions - {Dist})
        or any(name not in saves or saves[name].reads_the_run for name in noted.saved_names),
        slip=noted.slip,
        empty_calls=noted.empty_calls,
        spent_budget=_spent_budget(sources),
        unknown_lines=unknown_lines_in(sources),
    )


def unknown_lines_in(sources: Sources) -> list[UnknownLine]:
    searches = dict.fromkeys(search for _, search in sources.searches)
    lines = (unknown_line_of(search, sources.evidence) for search in searches)
    return list(dict.fromkeys(filter(None, lines)))


def _spent_budget(sources: Sources) -> str:
    for log, search in dict.fromkeys(sources.searches):
        if budget := spent_budget_for(log, search.pattern):
            return budget.spent_message(log)
    return ""
