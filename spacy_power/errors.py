"""The error that every part of the package raises for bad input."""


class PowerError(ValueError):
    """Input or settings that cannot be used. The message names the value and the fix."""
