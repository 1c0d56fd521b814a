"""The profile of a game: everything that a report measures. The field names are the keys of `--json`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...english import without_underscores
from ...runtime.game import Game
from ...runtime.tallies import Tally
from ...simulation.intervals import share_interval
from ...simulation.results import LengthStatistics
from .estimates import Contender, Difference, Estimate, GameSummary
from .skill import Skill


@dataclass(frozen=True)
class SeatBalance:
    """The seats at one number of players. `gap` is from the best win share to the worst, unless all play together."""

    players: int
    exact: bool
    seats: tuple[Contender, ...]
    gap: Difference | None
    unfinished: Estimate


@dataclass(frozen=True)
class StrategyPlay:
    """How the game goes when everybody follows the file's first strategy, which is nearer to how people play."""

    bot: str
    games: int
    seating: SeatBalance
    turns: Estimate | None
    side: GameSummary | None = None
    lengths: LengthStatistics | None = None


@dataclass(frozen=True)
class GameProfile:
    """`side` and some `seatings` may be exact; the rest is counted in games played.

    `decisions` and `choices` (those with more than one option) are means a game, as are `landings` on each space.
    `pieces` says how often each named piece makes the winning move. `skills` begins with random play, and is empty
    where there are no choices.
    """

    side: GameSummary
    seatings: tuple[SeatBalance, ...]
    lengths: LengthStatistics
    practised: StrategyPlay | None
    has_luck: bool
    skills: tuple[Skill, ...]
    decisions: float
    choices: float
    pieces: tuple[Contender, ...]
    landings: Mapping[str, float] = field(repr=False)


def mean_landings(game: Game, tally: Tally) -> dict[str, float]:
    """Empty if nothing ever lands on a space."""
    means = {space.name: tally.landings[n] / tally.games for n, space in enumerate(game.rules.board.spaces)}
    return means if any(means.values()) else {}


def winning_pieces(game: Game, tally: Tally) -> tuple[Contender, ...]:
    """The pieces of each kind that has several names and ever lands last in a won game, the most successful first."""
    wins: Counter[str] = Counter()
    for (kind, code), count in sorted(tally.finishers.items()):
        names, name = game.layout.pieces[kind].kind.names, game.layout.decode_piece(kind, code)[0].name
        if len(names) > 1 and name is not None:
            wins.update({game.rules.words[word]: count * (word == name) for word in names})
    return tuple(
        Contender(without_underscores(name), Estimate(count / tally.games, share_interval(count, tally.games)), None)
        for name, count in wins.most_common()
    )
