"""The result of `simulate`: a run's tally as shares, means and confidence intervals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ..json_data import to_json_data
from ..runtime.bot_specs import bot_name
from ..runtime.event_sites import classify_sites
from ..runtime.events import ChoiceSkipped, RuleFired
from ..runtime.tallies import SeatAndBot, Tally
from .batches import Run
from .intervals import Interval, mean_interval, percentile, share_interval, standard_deviation
from .jobs import Job

PERCENTILES = (5, 25, 50, 75, 95, 99)


@dataclass(frozen=True)
class Standing:
    """How a seat or a bot fared: the share of all games that it won, and its mean payoff in those that finished."""

    name: str
    wins: int
    win_share: float
    win_share_interval: Interval
    payoff: float | None
    payoff_interval: Interval | None


@dataclass(frozen=True)
class LengthStatistics:
    """The turns of finished games. `histogram` has pairs of turns and games."""

    mean: float | None = None
    mean_interval: Interval | None = None
    deviation: float | None = None
    min: int | None = None
    max: int | None = None
    percentiles: Mapping[int, int] = field(default_factory=dict)
    histogram: tuple[tuple[int, int], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class RuleCount:
    """How often a rule fired."""

    name: str
    file: str
    line: int
    count: int
    per_game: float


@dataclass(frozen=True)
class SkipCount:
    """How often the choice on a line had no legal action."""

    file: str
    line: int
    count: int
    per_game: float


@dataclass(frozen=True)
class StallCount:
    """The games that hit one limit at one line.

    `game` is the first of them, and `replay` the command that retells it.
    """

    limit: Literal["turns", "steps", "chain"]
    file: str
    line: int
    count: int
    game: int
    replay: str


@dataclass(frozen=True)
class Simulation:
    """The results of games 1 to `games` of a seed. Intervals are 95% ones.

    `draws` and `losses` (games that everybody lost) are shares of all games; `unfinished` is a count. `bots` is in
    the order given, and is the same as `seats` but for the names unless they were rotated.
    """

    title: str
    seed: int
    games: int
    rotate: bool
    seats: tuple[Standing, ...]
    bots: tuple[Standing, ...]
    draws: float
    draws_interval: Interval
    losses: float
    losses_interval: Interval
    turns: LengthStatistics
    rules: tuple[RuleCount, ...]
    skips: tuple[SkipCount, ...]
    unfinished: int
    stalls: tuple[StallCount, ...]
    seconds: float = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return to_json_data(asdict(self))


def summarise(job: Job, run: Run) -> Simulation:
    """The results of a run of a job."""
    rules, tally, games = job.game.rules, run.tally, max(run.tally.games, 1)
    places, events = range(rules.players), classify_sites(job.game.program)
    names = job.game.labels.seat_names
    fired: Counter[str] = Counter()
    skipped: Counter[tuple[str, int]] = Counter()
    for index, count in tally.events.items():
        match events[index]:
            case RuleFired(rule=rule):
                fired[rule] += count
            case ChoiceSkipped(site=site):
                skipped[site.at.file, site.at.line] += count
    return Simulation(
        rules.title,
        job.seed,
        tally.games,
        job.rotate,
        tuple(_standing(names[seat], tally, [(seat, bot) for bot in places]) for seat in places),
        tuple(_standing(bot_name(job.bots[bot]), tally, [(seat, bot) for seat in places]) for bot in places),
        tally.draws / games,
        share_interval(tally.draws, tally.games),
        tally.losses / games,
        share_interval(tally.losses, tally.games),
        _lengths(tally.lengths),
        tuple(RuleCount(r.name, r.at.file, r.at.line, fired[r.name], fired[r.name] / games) for r in rules.rules),
        tuple(SkipCount(*place, count, count / games) for place, count in sorted(skipped.items())),
        tally.unfinished,
        _stalls(job, tally),
        run.seconds,
    )


def _standing(name: str, tally: Tally, placements: list[SeatAndBot]) -> Standing:
    wins, total, squares = (
        sum(of[each] for each in placements) for of in (tally.wins, tally.payoffs, tally.payoff_squares)
    )
    finished = tally.games - tally.unfinished
    share, payoff = wins / max(tally.games, 1), total / finished if finished else None
    return Standing(
        name, wins, share, share_interval(wins, tally.games), payoff, mean_interval(finished, total, squares)
    )


def _lengths(counts: Mapping[int, int]) -> LengthStatistics:
    if not counts:
        return LengthStatistics()
    games, total, squares = (sum(count * turns**power for turns, count in counts.items()) for power in range(3))
    return LengthStatistics(
        total / games,
        mean_interval(games, total, squares),
        standard_deviation(games, total, squares),
        min(counts),
        max(counts),
        {percent: percentile(counts, percent) for percent in PERCENTILES},
        tuple(sorted(counts.items())),
    )


def _stalls(job: Job, tally: Tally) -> tuple[StallCount, ...]:
    found: dict[tuple[Literal["turns", "steps", "chain"], str, int], tuple[int, int]] = {}
    for stall, game in sorted(tally.first_stalled.items(), key=lambda pair: pair[1]):
        key = stall.limit, stall.at.file, stall.at.line
        count, first = found.get(key, (0, game))
        found[key] = count + tally.stalls[stall], first
    return tuple(StallCount(*key, count, first, job.replay_command(first)) for key, (count, first) in found.items())
