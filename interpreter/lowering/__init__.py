"""Lowers the typed IR to the core. `pipeline` is the way in, and `passes` has every rewrite of the result."""

from .pipeline import Lowered, lower, lower_without_passes

__all__ = ["Lowered", "lower", "lower_without_passes"]
