"""Tells the user when a bot's belief has failed, through the `rulesrun` logger, which by default writes to stderr."""

from __future__ import annotations

import logging
from weakref import WeakKeyDictionary

from ...runtime.game import Game
from ...runtime.view import View

_told: WeakKeyDictionary[Game, set[str]] = WeakKeyDictionary()


def report_failed_belief(view: View, consequence: str) -> None:
    """Each consequence is told once for a set of rules, since a simulation may meet it in every game."""
    told = _told.setdefault(view.game, set())
    if consequence not in told:
        told.add(consequence)
        logging.getLogger("rulesrun").warning(
            "note: on turn %d, the bot in seat %s found no hidden position that fits all it has seen, so %s",
            view.turns,
            view.seat,
            consequence,
        )
