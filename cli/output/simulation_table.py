"""Lays out the results of `simulate`, for a terminal and for a spreadsheet."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from rulesrun.interpreter.english import format_count
from rulesrun.interpreter.simulation.intervals import Interval, percentile
from rulesrun.interpreter.simulation.results import LengthStatistics, Simulation, StallCount, Standing

from .csv_output import CsvValue
from .tables import file_and_line, make_table, plain_text

MAX_BARS, BAR_WIDTH = 12, 40
HEADINGS = ["Wins", "95% interval", "Payoff", "95% interval"]
STALL_DESCRIPTIONS = {
    "turns": "reached the limit of turns",
    "steps": "repeated without end in one turn",
    "chain": "had rules set each other off without end",
}


def sections(result: Simulation) -> Iterator[RenderableType]:
    """The parts of the answer, in order."""
    rate = f", {result.games / result.seconds:,.0f} a second" if result.seconds else ""
    way = " of random play" if all(bot.name == "random" for bot in result.bots) else ""
    yield plain_text(f"{result.title}: {format_count(result.games, 'game')}{way} from seed {result.seed}{rate}", "bold")
    if not result.games:
        return
    extra_digits = max(0, (len(str(result.games)) - 6) // 2)  # A hundred times the games are good for another decimal.
    yield _seat_table(result, extra_digits)
    if result.rotate:
        yield make_table(["Bot", *HEADINGS], [[bot.name, *_standing_cells(bot, extra_digits)] for bot in result.bots])
    if result.turns.histogram:
        yield from _length_sections(result.turns, extra_digits)
    if fired := [rule for rule in result.rules if rule.count]:
        rows = [[r.name, file_and_line(r.file, r.line), f"{r.count:,}", _format_rate(r.per_game)] for r in fired]
        yield make_table(["Rule", "At", "Fired", "Per game"], rows, text_columns=2)
    if idle := [f"{rule.name} ({file_and_line(rule.file, rule.line)})" for rule in result.rules if not rule.count]:
        yield plain_text(f"Never fired: {', '.join(idle)}", "yellow")
    if result.skips:
        rows = [
            [file_and_line(skip.file, skip.line), f"{skip.count:,}", _format_rate(skip.per_game)]
            for skip in result.skips
        ]
        yield make_table(["Choice with no option", "Skipped", "Per game"], rows)
    for stall in result.stalls:
        yield Text("\n").join(
            [plain_text(f"Unfinished: {describe_stall(stall)}. To see one:", "yellow"), plain_text(f"  {stall.replay}")]
        )


def describe_stall(stall: StallCount) -> str:
    return f"{format_count(stall.count, 'game')} {STALL_DESCRIPTIONS[stall.limit]}, at {stall.file}:{stall.line}"


def csv_rows(result: Simulation) -> Iterator[list[CsvValue]]:
    """One figure to a row, with the ends of its interval if it has one."""

    def row(measure: str, subject: CsvValue, value: float | None, interval: Interval | None = None) -> list[CsvValue]:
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


def _seat_table(result: Simulation, extra_digits: int) -> Table:
    named = not result.rotate and any(bot.name != "random" for bot in result.bots)
    rows = [
        [f"{seat.name} ({bot.name})" if named else seat.name, *_standing_cells(seat, extra_digits)]
        for seat, bot in zip(result.seats, result.bots, strict=True)
    ]
    rows.append(["drawn", *_share_cells(result.draws, result.draws_interval, extra_digits)])
    if result.losses:
        rows.append(["all lost", *_share_cells(result.losses, result.losses_interval, extra_digits)])
    if result.unfinished:
        rows.append(["unfinished", _format_percent(result.unfinished / result.games, 2 + extra_digits)])
    return make_table(["Seat", *HEADINGS], rows)


def _standing_cells(each: Standing, extra_digits: int) -> list[str]:
    payoff = "" if each.payoff is None else f"{each.payoff:+z,.{3 + extra_digits}f}"
    interval = " to ".join(f"{end:+z,.{3 + extra_digits}f}" for end in each.payoff_interval or ())
    return [*_share_cells(each.win_share, each.win_share_interval, extra_digits), payoff, interval]


def _share_cells(share: float, interval: Interval, extra_digits: int) -> list[str]:
    return [_format_percent(share, 2 + extra_digits), " to ".join(f"{end:.{2 + extra_digits}%}" for end in interval)]


def _format_percent(share: float, places: int) -> str:
    """Never rounded to look as if it never happened, or always did."""
    least = 10.0 ** -(places + 2)
    if 0 < share < least / 2:
        return f"<{least:.{places}%}"
    return f">{1 - least:.{places}%}" if 1 - least / 2 <= share < 1 else f"{share:.{places}%}"


def _length_sections(turns: LengthStatistics, extra_digits: int) -> Iterator[RenderableType]:
    if turns.min == turns.max:
        yield plain_text(f"Turns: always {turns.min:,}")
        return
    mean, low, high = (f"{each:,.{2 + extra_digits}f}" for each in (turns.mean, *(turns.mean_interval or (0, 0))))
    yield plain_text(f"Turns: mean {mean} ({low} to {high}), shortest {turns.min:,}, longest {turns.max:,}")
    yield make_table(
        ["Percentile", *map(str, turns.percentiles)], [["Turns", *map("{:,}".format, turns.percentiles.values())]]
    )
    yield _histogram(turns)


def _histogram(turns: LengthStatistics) -> Table:
    """The shortest and longest hundredths share the end bars, so that a thin tail does not squeeze the rest."""
    shortest, longest = turns.histogram[0][0], turns.histogram[-1][0]
    low, high = shortest, longest
    if longest - shortest >= MAX_BARS:
        low, high = percentile(dict(turns.histogram), 1), turns.percentiles[99]
    step = next(n for power in range(12) for unit in (1, 2, 5) if high // (n := unit * 10**power) - low // n < MAX_BARS)
    counts = [0] * (high // step - low // step + 1)
    for length, games in turns.histogram:
        counts[min(max(length, low), high) // step - low // step] += games
    bars, plain = Table.grid(padding=(0, 2)), Console().options.ascii_only
    for justify in ("right", "right", "left"):
        bars.add_column(justify=justify, no_wrap=True, overflow="crop")
    for bar, count in enumerate(counts):
        start = (low // step + bar) * step
        start, end = start if bar else shortest, longest if bar == len(counts) - 1 else start + step - 1
        eighths = round(8 * BAR_WIDTH * count / max(counts))
        drawn = "#" * (eighths // 8) if plain else "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
        label = f"{start:,}" if start == end else f"{start:,} to {end:,}"
        bars.add_row(label, _format_percent(count / sum(counts), 1), Text(drawn, "cyan"))
    return bars


def _format_rate(rate: float) -> str:
    return f"{rate:,.2f}" if rate >= 0.1 else f"{rate:.2g}" if rate >= 0.001 else f"1 in {1 / rate:,.0f}"
