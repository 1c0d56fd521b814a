"""Exact solving over the whole state space of a game.

`enumeration` finds every reachable position as a `graph.StateGraph`. `markov_chain` solves it when every move is left
to chance, and `policy_iteration` when seats play to win. `objectives` and `hidden_information` decide whether best play
is defined. `driver` runs these steps.
"""

from .driver import LIMIT, solve
from .errors import TooLarge, Unsolvable
from .results import Solution

__all__ = ["LIMIT", "Solution", "TooLarge", "Unsolvable", "solve"]
