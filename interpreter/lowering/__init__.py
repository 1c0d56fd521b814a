"""Lowers the typed IR to the core."""

from .turns import Lowered, lower

__all__ = ["Lowered", "lower"]
