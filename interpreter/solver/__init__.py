"""Exact answers, from every position that a game can reach.

`enumerate_states` finds the positions as a `graph`. `chains` solves it when all play is left to chance, and `best` when seats
play to win; `aims` and `secrets` say whether that is defined. `solving` puts them together.
"""

from .driver import LIMIT, solve
from .errors import TooLarge, Unsolvable
from .results import Solution

__all__ = ["LIMIT", "Solution", "TooLarge", "Unsolvable", "solve"]
