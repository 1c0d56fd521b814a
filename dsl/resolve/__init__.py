"""Name resolution and type checking: from a rulebook's syntax to the typed IR."""

from .rules import resolve

__all__ = ["resolve"]
