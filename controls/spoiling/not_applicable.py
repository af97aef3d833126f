"""A run may lack what a control would spoil."""


class NotApplicable(Exception):
    """The run holds nothing for this control to spoil."""


def need[T](material: T | None) -> T:
    if not material:
        raise NotApplicable
    return material
