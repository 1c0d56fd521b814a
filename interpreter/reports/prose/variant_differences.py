"""Says how a variant differs from its base in what only a report measures: pieces, skill and play by a strategy."""

from __future__ import annotations

from ...english import capitalise
from ..statistics.game_profile import GameProfile
from ..statistics.significance import unpaired_difference
from .differences import describe_difference, describe_share_change
from .players import WITH_GUESSING, played_by, with_sensible_play
from .skill_finding import describe_bot


def describe_variant(base: GameProfile, variant: GameProfile, games: int) -> str:
    """The verdict on a variant, of which `games` games were played."""
    more = []
    if base.side.players == variant.side.players:
        more = list(filter(None, [_piece_difference(base, variant, games), _skill_difference(base, variant)]))
    old, new = base.practised, variant.practised
    if not (old and new and old.side and new.side):
        return describe_difference(base.side, variant.side, more)
    sensible = played_by(with_sensible_play([old.bot, new.bot]), describe_difference(old.side, new.side))
    guessing = describe_difference(base.side, variant.side, more)
    # A sentence of `more` may open with a name, which keeps its capital.
    guessing = (
        f"{WITH_GUESSING}: {guessing}" if guessing.startswith(tuple(more)) else played_by(WITH_GUESSING, guessing)
    )
    return f"{sensible} {guessing}"


def _piece_difference(base: GameProfile, variant: GameProfile, games: int) -> str:
    before = {piece.name: piece.win_share for piece in base.pieces}
    pairs = [(piece.name, before[piece.name], piece.win_share) for piece in variant.pieces if piece.name in before]
    moved = [(name, old, new) for name, old, new in pairs if unpaired_difference(new, old, games, len(pairs)).found]
    if not moved:
        return ""
    name, old, new = max(moved, key=lambda each: abs(each[2].value - each[1].value))
    return f"{describe_share_change(f'{capitalise(name)} makes the winning move', old, new)}."


def _skill_difference(base: GameProfile, variant: GameProfile) -> str:
    before = {skill.bot: skill for skill in base.skills[1:]}
    pairs = [(before[skill.bot], skill) for skill in variant.skills[1:] if skill.bot in before]
    for old, new in pairs:
        if unpaired_difference(new.win_share, old.win_share, new.games, len(pairs)).found:
            wins = f"{describe_bot(new.bot)} {'beats players who guess' if variant.side.edge else 'wins'}"
            return f"{capitalise(describe_share_change(wins, old.win_share, new.win_share))}."
    return ""
