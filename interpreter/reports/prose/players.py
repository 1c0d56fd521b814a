"""Says who played, in a parent's terms."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...english import join_with_and, without_underscores
from ...simulation.jobs import PlayError

WITH_GUESSING = "With players who only guess"


def with_sensible_play(strategies: Iterable[str]) -> str:
    names = [f"“{without_underscores(each)}”" for each in dict.fromkeys(strategies)]
    return f"With sensible play (the {join_with_and(names)} {'strategy' if len(names) == 1 else 'strategies'})"


def describe_lineup(bots: Sequence[str]) -> str:
    """`with sensible play (the “careful” strategy)`, `with players who only guess`."""
    if len(set(bots)) > 1:
        return f"with play by {join_with_and(map(without_underscores, bots))}"
    who = WITH_GUESSING if bots[0] == "random" else with_sensible_play(bots)
    return who[0].lower() + who[1:]


def played_by(who: str, sentences: str) -> str:
    """Sentences, the first of them opened by who played, if that is given."""
    if not who:
        return sentences
    sentences = re.sub(
        r"^No difference found", "No difference was found", re.sub(r"^Closest", "The closest", sentences)
    )
    return f"{who}, {sentences[0].lower()}{sentences[1:]}"


def describe_sensible_fault(fault: PlayError) -> str:
    return f"Sensible play is left out, as the rules fail under it: see `{fault.replay}`."
