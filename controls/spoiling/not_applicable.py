"""A run may lack what a control would spoil."""


class NotApplicable(Exception):
    """The run holds nothing for this control to spoil."""


def need[T](material: T | None) -> T:
    """The value. If it is missing, empty or false, the control does not apply to this run."""
    if not material:
        raise NotApplicable
    return material
