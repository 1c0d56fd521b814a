"""Says how to install an optional part that is missing."""

from importlib.util import find_spec


class MissingExtra(ImportError):
    """An optional part of rulesrun is not installed. The message gives the command that installs it."""


def require_extra(module: str, extra: str) -> None:
    """Raise MissingExtra unless a top-level module can be imported."""
    if find_spec(module) is None:
        raise MissingExtra(f'this needs the extra `{extra}`; install it with: pip install "rulesrun[{extra}]"')
