"""Hints for diagrams. Nothing here changes play."""

from .base import Model


class Drawing(Model):
    """What a file's `drawing` block asks for."""
