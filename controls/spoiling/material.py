"""A run may lack what a control would spoil."""

from typing import TypeVar

T = TypeVar("T")


class NotApplicable(Exception):
    """The run holds nothing for this control to spoil."""


def need(material: T | None) -> T:
    if not material:
        raise NotApplicable
    return material
