"""The exceptions. A keyword that does not exist, or has the wrong type, raises TypeError instead."""


class Failure(Exception):
    """Anything that stopped the work. What only limited it is in the result's `notes`."""

    hint: str = ""
    """What to do about it, in the terms of the command line; may be empty."""


class InvalidRequest(Failure, ValueError):
    """The options ask for something impossible, whatever the repository holds."""


class Cancelled(Failure):
    """A batch was asked for more after it was closed or interrupted."""
