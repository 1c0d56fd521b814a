"""Exact answers, from every position that a game can reach.

`survey` finds the positions as a `graph`. `chains` solves it when all play is left to chance, and `best` when seats
play to win; `aims` and `secrets` say whether that is defined. `solving` puts them together.
"""

from .errors import TooLarge, Unsolvable
from .results import Solution
from .solving import LIMIT, solve

__all__ = ["LIMIT", "Solution", "TooLarge", "Unsolvable", "solve"]
