"""Lays out the results of `simulate`, for a terminal and for a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ..interpreter.analysis.intervals import Interval
from ..interpreter.analysis.results import Lengths, Simulation, Standing
from .messages import harmless
from .spreadsheet import Entry

BARS, BAR_WIDTH = 12, 40
LIMITS = {
    "turns": "reached the limit of turns",
    "steps": "repeated without end in one turn",
    "chain": "had landings set each other off without end",
}


def sections(result: Simulation, replay: Callable[[int], str], plain: bool) -> Iterator[RenderableType]:
    """The parts of the answer, in order. `plain` keeps to ASCII."""
    rate = f", {result.games / result.seconds:,.0f} a second" if result.seconds else ""
    yield _text(f"{result.title}: {_many(result.games, 'game')} from seed {result.seed}{rate}", "bold")
    if not result.games:
        return
    yield _seats(result)
    if result.rotate:
        yield _table(["Bot", *_HEADS], [[bot.name, *_figures(bot)] for bot in result.bots])
    if result.turns.histogram:
        yield _text(_length(result.turns))
        yield _histogram(result.turns, plain)
    if fired := [rule for rule in result.rules if rule.count]:
        rows = [[r.name, _place(r.file, r.line), f"{r.count:,}", _rate(r.per_game)] for r in fired]
        yield _table(["Rule", "At", "Fired", "A game"], rows, texts=2)
    if idle := [f"{rule.name} ({_place(rule.file, rule.line)})" for rule in result.rules if not rule.count]:
        yield _text(f"Never fired: {', '.join(idle)}", "yellow")
    if result.skips:
        rows = [[_place(skip.file, skip.line), f"{skip.count:,}", _rate(skip.per_game)] for skip in result.skips]
        yield _table(["Choice with no option", "Skipped", "A game"], rows)
    for stall in result.stalls:
        what = f"{_many(stall.count, 'game')} {LIMITS[stall.limit]}, at {stall.file}:{stall.line}"
        yield Text("\n").join([_text(f"Unfinished: {what}. To see one:", "yellow"), _text(f"  {replay(stall.game)}")])


def rows(result: Simulation) -> Iterator[list[Entry]]:
    """One figure to a row, with the ends of its interval if it has one."""

    def row(measure: str, subject: Entry, value: float | None, interval: Interval | None = None) -> list[Entry]:
        return [measure, subject, value, *(interval or (None, None))]

    yield ["measure", "subject", "value", "low", "high"]
    yield row("games", result.title, result.games)
    yield row("seed", None, result.seed)
    for prefix, standings in [("", result.seats), ("bot_", result.bots if result.rotate else ())]:
        for each in standings:
            yield row(f"{prefix}win_share", each.name, each.win_share, each.win_share_interval)
            yield row(f"{prefix}payoff", each.name, each.payoff, each.payoff_interval)
    yield row("draws", None, result.draws, result.draws_interval)
    yield row("losses", None, result.losses, result.losses_interval)
    yield row("unfinished", None, result.unfinished)
    yield row("turns_mean", None, result.turns.mean, result.turns.mean_interval)
    yield from (row("turns_percentile", percent, turns) for percent, turns in result.turns.percentiles.items())
    yield from (row("turns_histogram", turns, games) for turns, games in result.turns.histogram)
    yield from (row("rule", rule.name, rule.count) for rule in result.rules)
    yield from (row("skip", f"{skip.file}:{skip.line}", skip.count) for skip in result.skips)
    yield from (row(f"stall_{stall.limit}", f"{stall.file}:{stall.line}", stall.count) for stall in result.stalls)
    yield row("seconds", None, result.seconds)


_HEADS = ["Wins", "95% interval", "Payoff", "95% interval"]


def _seats(result: Simulation) -> Table:
    named = not result.rotate and any(bot.name != "random" for bot in result.bots)
    rows = [
        [f"{seat.name} ({bot.name})" if named else seat.name, *_figures(seat)]
        for seat, bot in zip(result.seats, result.bots, strict=True)
    ]
    rows.append(["drawn", *_share(result.draws, result.draws_interval)])
    if result.losses:
        rows.append(["all lost", *_share(result.losses, result.losses_interval)])
    if result.unfinished:
        rows.append(["unfinished", _percent(result.unfinished / result.games)])
    return _table(["Seat", *_HEADS], rows)


def _figures(each: Standing) -> list[str]:
    payoff = "" if each.payoff is None else f"{each.payoff:+,.3f}"
    interval = " to ".join(f"{end:+,.3f}" for end in each.payoff_interval or ())
    return [*_share(each.win_share, each.win_share_interval), payoff, interval]


def _share(share: float, interval: Interval) -> list[str]:
    return [_percent(share), f"{interval[0]:.2%} to {interval[1]:.2%}"]


def _percent(share: float) -> str:
    """Never rounded to look as if it never happened, or always did."""
    return "<0.01%" if 0 < share < 0.00005 else ">99.99%" if 0.99995 <= share < 1 else f"{share:.2%}"


def _length(turns: Lengths) -> str:
    interval = " ({:,.2f} to {:,.2f})".format(*turns.mean_interval) if turns.mean_interval else ""
    percentiles = ", ".join(f"{percent}%: {value:,}" for percent, value in turns.percentiles.items())
    return f"Turns: mean {turns.mean:,.2f}{interval}, from {turns.min:,} to {turns.max:,}\nPercentiles: {percentiles}"


def _histogram(turns: Lengths, plain: bool) -> Table:
    """The longest hundredth shares the last bar, so that a thin tail does not squeeze the rest."""
    low, high, longest = turns.histogram[0][0], turns.percentiles[99], turns.histogram[-1][0]
    step = next(n for power in range(12) for unit in (1, 2, 5) if high // (n := unit * 10**power) - low // n < BARS)
    counts = [0] * (high // step - low // step + 1)
    for length, games in turns.histogram:
        counts[min(length, high) // step - low // step] += games
    table = Table.grid(padding=(0, 2))
    for justify in ("right", "right", "left"):
        table.add_column(justify=justify, no_wrap=True, overflow="crop")
    for bar, count in enumerate(counts):
        start = (low // step + bar) * step
        start, end = max(start, low), longest if bar == len(counts) - 1 else start + step - 1
        eighths = round(8 * BAR_WIDTH * count / max(counts))
        drawn = "#" * (eighths // 8) if plain else "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
        label = f"{start:,}" if start == end else f"{start:,} to {end:,}"
        table.add_row(label, f"{count / sum(counts):.1%}", Text(drawn, "cyan"))
    return table


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]], texts: int = 1) -> Table:
    table = Table(box=None, pad_edge=False)
    for column, head in enumerate(heads):
        table.add_column(head, justify="left" if column < texts else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _text(text: str, style: str = "") -> Text:
    return Text("\n".join(map(harmless, text.split("\n"))), style)


def _place(file: str, line: int) -> str:
    return f"{PurePath(file).name}:{line}"


def _rate(rate: float) -> str:
    return f"{rate:,.2f}" if rate >= 0.1 else f"{rate:.2g}" if rate >= 0.001 else f"1 in {1 / rate:,.0f}"


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
