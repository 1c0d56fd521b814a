"""Says how a variant differs from its base in what only a report measures: pieces, skill and practised play."""

from __future__ import annotations

from ...runtime.labels import capitalised
from ..statistics.profile import Portrait
from ..statistics.skill import unpaired
from .findings import all_follow
from .luck import player_called
from .numbers import apart
from .sentences import difference, found, more_or_less


def contrast(base: Portrait, variant: Portrait, games: int) -> str:
    """The verdict on a variant, of which so many games were played."""
    more = []
    if base.side.players == variant.side.players:
        more = [_pieces(base, variant, games), _skill(base, variant), _practised(base, variant)]
    return difference(base.side, variant.side, [sentence for sentence in more if sentence])


def _pieces(base: Portrait, variant: Portrait, games: int) -> str:
    before = {piece.name: piece.win_share for piece in base.pieces}
    pairs = [(piece.name, before[piece.name], piece.win_share) for piece in variant.pieces if piece.name in before]
    moved = [(name, old, new) for name, old, new in pairs if unpaired(new, old, games, len(pairs)).found]
    if not moved:
        return ""
    name, old, new = max(moved, key=lambda each: abs(each[2].value - each[1].value))
    return f"{more_or_less(f'{capitalised(name)} makes the winning move', old, new)}."


def _skill(base: Portrait, variant: Portrait) -> str:
    before = {skill.bot: skill for skill in base.skills[1:]}
    pairs = [(before[skill.bot], skill) for skill in variant.skills[1:] if skill.bot in before]
    for old, new in pairs:
        if unpaired(new.win_share, old.win_share, new.games, len(pairs)).found:
            wins = f"{player_called(new.bot)} {'beats players who guess' if variant.side.edge else 'wins'}"
            return f"{capitalised(more_or_less(wins, old.win_share, new.win_share))}."
    return ""


def _practised(base: Portrait, variant: Portrait) -> str:
    """A change in length under random play may vanish once players have a plan, or show only then."""
    old, new = base.practised, variant.practised
    if not (old and new and old.bot == new.bot and old.turns and new.turns):
        return ""
    who = all_follow(new, variant.side.players)
    if unpaired(new.turns, old.turns, new.games, 2).found:
        return "{}, games go from {} to {} turns.".format(who, *apart(old.turns.value, new.turns.value))
    return f"{who}, no change in length was found." if found(variant.side.turns) else ""
