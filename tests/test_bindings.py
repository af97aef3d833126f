"""Each declaration needs its function in the layers above."""

from judge.checks import rules_of
from judge.checks.rules import SUMMARIES
from judge.functions.sources import answer
from runner.steps import perform
from scenarios.expressions.functions import FUNCTIONS
from scenarios.format.step import CHECKS, STEPS


def unbound(declarations, dispatcher):
    built_in = {
        n: kind for n, kind in declarations.items() if kind.__module__.startswith("scenarios")
    }
    assert built_in
    return [name for name, kind in built_in.items() if kind not in dispatcher.registry]


def test_every_declaration_is_bound():
    assert unbound(STEPS, perform) == []
    assert [c for c in CHECKS.values() if c not in SUMMARIES or not rules_of(c)] == []
    assert unbound(FUNCTIONS, answer) == []
