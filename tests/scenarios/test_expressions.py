import copy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scenarios.expressions.errors import ExpressionError, MissingReads, Read
from scenarios.expressions.explanation import explain
from scenarios.expressions.interpreter import Interpreter

SAVED = {"n": 3, "rows": [{"hp": 5, "name": "a"}, {"hp": 0, "name": "b"}], "text": "0x1F"}


def no_rig(call):
    raise AssertionError(call)


def value(source):
    return Interpreter(SAVED, no_rig).run(source)


@pytest.mark.parametrize(
    "source",
    [
        "1 + 2 * 3 ** 2 - 7 // 2 % 3 / 4, 5 & 3 | 8 ^ 1 << 2 >> 1, -saved['n'], ~1, not 0",
        "1 < saved['n'] <= 3 != 4, 1 in [1], 2 not in (1,), None is None, 0 or '' or 'x', 1 and 0",
        "[r['name'] for r in saved['rows'] if r['hp'] > 0]",
        "{k: v for r in saved['rows'] for k, v in r.items()}, {r['hp'] for r in saved['rows']}",
        "[(a, b) for a, *b in [(1, 2, 3), (4,)]], [*range(2), *'ab'], {**{'a': 1}, 'b': 2}",
        "(lambda xs, c=2, *more: [x * c for x in xs] + list(more))([1, 2], c=3)",
        "sorted(saved['rows'], key=lambda r: r['hp'])[0], max([1, -4], key=abs)",
        "min([], default=7), list(reversed('ab'))",
        "'hit%d %s %05.1f' % (1, 'a', 2.5), '%(n)d' % saved, f'{saved[\"n\"]:>4}{1.5!r}'",
        "'{} {a[0]} {:03X}'.format(1, 255, a=[2]), 'a,b'.split(','), '-'.join('ab').upper()",
        "saved['text'][2:].lower(), int(saved['text'], 16), [1, 2, 3][::-1], saved.get('x', 1)",
        "float('1.5'), bool([]), list('ab'), tuple([1]), dict(a=1), hex(255), round(2.567, 1)",
        "list(zip('ab', range(9))), list(enumerate('ab', 1)), list(map(str, [1])), divmod(7, 2)",
        "sum([[1], [2]], []), sum(x for x in range(4)), any([]), all([]), len(set('aab'))",
        "next((r for r in saved['rows'] if not r['hp']), None), isinstance(1, (int, str))",
        "sorted('bA', key=str.lower), set.union({1}, {2}), int.from_bytes([1, 2], 'little')",
        "(lambda a, **more: (a, more))(1, x=3), dict.fromkeys('ab', 0), next(iter([7]))",
        "(m := 4) + m, 'a' if saved['n'] else 'b', list(filter(None, [0, 1]))",
    ],
)
def test_gives_what_python_gives(source):
    assert value(source) == eval(source, {"saved": SAVED})


@pytest.mark.parametrize(
    "source",
    [
        "().__class__",
        "(x for x in [1]).gi_frame",
        "(lambda: 1).__globals__",
        "__import__('os')",
        "open('x')",
        "getattr(1, 'real')",
        "'{0.__class__}'.format(1)",
        "'{0.real}'.format(1)",
        "'{0[0].real}'.format([1])",
        "'{0:{1.real}}'.format(1, 2)",
        "'{a.real}'.format_map({'a': 1})",
        "str.format('{0.real}', 1)",
        "list(map('{0.real}'.format, [1]))",
        "f'{(1).real}'",
        "[0 for saved['n'] in [9]]",
        "saved.clear()",
        "saved['rows'].append(1)",
        "saved.update(n=1)",
    ],
)
def test_reaches_nothing_but_data_and_changes_nothing(source):
    before = copy.deepcopy(SAVED)
    with pytest.raises(ExpressionError):
        value(source)
    assert before == SAVED


@pytest.mark.parametrize(
    "source",
    [
        "9**9**9",
        "pow(9, 9**9)",
        "1 << 10**10",
        "dict.fromkeys(range(10**9))",
        "str.ljust('x', 10**10)",
        "'x' * 10**11",
        "[0] * 10**10",
        "sum(range(10**12))",
        "list(range(10**9))",
        "1.5 in range(10**12)",
        "'x'.ljust(10**10)",
        "'%9999999999d' % 1",
        "f'{1:9999999999}'",
        "'{:9999999999}'.format(1)",
        "round(1, -10**9)",
        "('x' * 10**5).replace('x', 'y' * 10**5)",
        "('x' * 10**5).join('y' * 10**5)",
        "(lambda f: f(f))(lambda f: f(f))",
        "(lambda d: " + "d(" * 60 + "1" + ")" * 60 + ")(lambda a: [a, a])",
        "(lambda d: " + "d(" * 60 + "3" + ")" * 60 + ")(lambda a: a * a)",
        "(lambda d: " + "d(" * 60 + "'ab'" + ")" * 60 + ")(lambda a: a + a)",
        "any(0 for a in range(10**6) for b in range(10**6))",
        "log_matches('(x{9999}){9999}')",
        "-" * 5000 + "1",
        "1" + "+1" * 30000,
    ],
    ids=lambda source: source[:30],
)
def test_a_runaway_is_stopped(source):
    with pytest.raises(ExpressionError, match=r"stopped|limit|too many"):
        value(source)


@pytest.mark.parametrize(
    "source", ["(x for x in [0])", "not enemies", "[1][0] and (0 for _ in [])"]
)
def test_what_python_would_call_true_by_accident_is_an_error(source):
    with pytest.raises(ExpressionError):
        value(source)


@pytest.mark.parametrize(
    "source", ["''.join({})", "''.join(list({}))", "''.join(dict.fromkeys({}))"]
)
def test_a_set_has_the_same_order_in_every_process(source):
    assert value(source.format("set('hgfedcba')")) == "abcdefgh"


def test_a_missing_entry_is_named_with_what_there_is():
    with pytest.raises(ExpressionError) as caught:
        value("saved['rows'][0]['HP']")
    assert str(caught.value) == "saved['rows'][0] has no entry 'HP'; its keys are 'hp', 'name'"


def test_a_saved_lambda_can_be_called_later():
    assert Interpreter({"f": value("lambda x: x + 1")}, no_rig).run("saved['f'](2)") == 3


def missing(source):
    def lacking(call):
        raise MissingReads(Read(call.called, call.index))

    with pytest.raises(MissingReads) as caught:
        Interpreter({}, lacking).run(source)
    return [read.seat for read in caught.value.reads]


def test_reads_that_are_all_needed_are_asked_for_together():
    assert missing("[room(i) for i in range(3)]") == [0, 1, 2]
    assert missing("room(0) == room(1)") == [0, 1]


def test_a_read_that_may_not_be_needed_is_not_asked_for():
    assert missing("room(0) and room(1)") == [0]
    assert missing("any(room(i) for i in range(3))") == [0]


def test_a_false_expression_shows_the_values_that_decided_it():
    source = "saved['n'] == 3 and all(r['hp'] > 0 for r in saved['rows'])"
    assert explain(source, SAVED, no_rig) == [
        "with r = {'hp': 0, 'name': 'b'}",
        "0 > 0 is False",
        "  where r['hp'] = 0",
    ]


TOKENS = (
    "( ) [ ] { } , : . + * ** % << == in not and or if else for lambda x saved 1 99999 'a' '{0}' "
    "f'{x}' len range str sorted sum map format join keys __class__ = := *"
)


@settings(
    max_examples=1500,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=9).map(" ".join) | st.text(max_size=12))
def test_any_text_gives_a_value_or_a_clear_error(source):
    before = copy.deepcopy(SAVED)
    try:
        value(source)
    except ExpressionError as error:
        assert str(error)
    assert before == SAVED
