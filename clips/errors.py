"""The one error that this package raises."""


class ClipError(Exception):
    """A picture or video cannot be read, recorded or written. The message names the cause."""
