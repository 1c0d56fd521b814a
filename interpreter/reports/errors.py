"""The error for bad arguments to `compare`, `sweep` and `report`."""


class ReportArgumentError(ValueError):
    """What was asked for makes no sense. The message has the names of the arguments at fault in backticks."""
