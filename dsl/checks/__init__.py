"""Static checks on the typed IR. They return diagnostics, and never print."""

from collections.abc import Callable
from dataclasses import replace

from .. import ir
from ..diagnostics import Diagnostic, RulesError, Span
from ..syntax.tree import Rulebook
from .findings import player_count_suffix


def diagnose(rules_for: Callable[[int | None], ir.Rules], players: int | None, rulebook: Rulebook) -> list[Diagnostic]:
    """The errors at any number of players, or at the one given; or else the warnings."""
    first = rules_for(players)
    games = []
    errors: dict[Span, dict[int, Diagnostic]] = {}
    for count in first.player_counts:
        try:
            games.append(first if count == first.players else rules_for(count))
        except RulesError as fault:
            for each in fault.diagnostics if players is None else ():
                errors.setdefault(each.at, {})[count] = each
    if not errors:
        from .warnings import find_warnings  # Imported late: every command loads this package, and few need these.

        return find_warnings(games, players, rulebook)
    found = []
    for by_players in errors.values():
        earliest = next(iter(by_players.values()))
        counts = [count for count, each in by_players.items() if each.message == earliest.message]
        found.append(replace(earliest, message=earliest.message + player_count_suffix(counts)))
    return found
