from dataclasses import FrozenInstanceError, replace

import pytest

from scenarios.format.steps.control import Assert


def test_own_fields_go_by_place_and_shared_ones_by_name():
    step = Assert("1", "why", setup=True)
    assert step.as_written() == {"do": "assert", "expr": "1", "message": "why", "setup": True}
    assert replace(step, setup=False) == Assert(expr="1", message="why")


@pytest.mark.parametrize(
    ("values", "named", "cause"),
    [((), {}, "expr"), (("1",), {"mesage": ""}, "mesage"), (("1", "why", 0), {}, "too many")],
)
def test_a_wrong_call_names_the_declaration_and_the_cause(values, named, cause):
    with pytest.raises(TypeError, match=f"Assert: .*{cause}"):
        Assert(*values, **named)


def test_a_declaration_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Assert("1").expr = "2"
