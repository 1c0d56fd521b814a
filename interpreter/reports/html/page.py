"""Lays a report out as one page of HTML, with its pictures inside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ...diagrams.drawing import draw, for_all
from ...diagrams.output.text import printable
from ...diagrams.pages import board_page
from ...diagrams.paint.changes import changes_of
from ...diagrams.paint.position import Scene
from ...runtime.command_line import spelt
from ...runtime.game import Game
from ...runtime.labels import capitalised, many, spoken
from ..prose import findings, numbers, rows
from ..prose.luck import luck, player_called
from ..statistics.profile import Portrait, Seating
from ..statistics.skill import SEARCH
from .charts import Bar, length_spread, share_bars

if TYPE_CHECKING:
    from ..reporting import Report

_MOST_PIECES = 24


def page(report: Report, games: Sequence[Game]) -> str:
    """`games` are the base, if there is one, and then the game reported on."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(spoken=spoken, capitalised=capitalised, spelt=spelt, percent=numbers.percent)
    game, portrait, base = games[-1], report.game, report.base
    portraits = [base, portrait] if base else [portrait]
    sides = [each.side for each in portraits]
    return environment.get_template("report.html").render(
        report=report,
        game=portrait,
        base=base,
        portraits=portraits,
        rules=game.rules,
        said={finding.topic: finding for finding in report.findings},
        changes=changes_of(for_all(game), for_all(games[0])).sentences if base else (),
        outcomes=[row for row in rows.outcomes(sides) if not row.is_idle],
        firings=list(rows.firings(sides)),
        pictures=Pictures(portrait, base, games),
        findings=findings,
        luck=luck,
        many=many,
        numbers=numbers,
        player_called=player_called,
        file_name=lambda file: Path(file).name,
    )


class Pictures:
    """What the template may ask to have drawn."""

    def __init__(self, portrait: Portrait, base: Portrait | None, games: Sequence[Game]) -> None:
        self._portrait, self._base, self._games, self._numbers = portrait, base, games, count(1)

    def seats(self, seating: Seating, bases: Sequence[Seating]) -> Markup:
        """All the tables of a page are to one scale."""
        portraits = [self._portrait, *([self._base] if self._base else [])]
        tables = [each for portrait in portraits for each in portrait.seatings if each.gap]
        tables += [portrait.practised.seating for portrait in portraits if portrait.practised]
        before = next((each for each in bases if each.players == seating.players), None)
        top = max(seat.win_share.interval[1] for each in [*tables, seating, before or seating] for seat in each.seats)
        bars = [
            Bar(_seat(place, seat.name), seat.win_share, before.seats[place].win_share if before else None)
            for place, seat in enumerate(seating.seats)
        ]
        if not (seating.gap or (before and before.gap)):
            return self._bars([bars[0]._replace(name="Games won")], top=1)
        return self._bars(bars, sum(bar.share.value for bar in bars) / len(bars), top)

    def lengths(self) -> Markup:
        chart = length_spread(self._portrait.lengths, self._base.lengths if self._base else None)
        return self._inline(chart, "How many games took each number of turns")

    def skills(self) -> Markup:
        before = {skill.bot: skill.win_share for skill in self._base.skills} if self._base else {}
        names = {"random": "Guessing", SEARCH: "Looking ahead"}
        bars = [
            Bar(names.get(skill.bot, f"“{spoken(skill.bot)}”"), skill.win_share, before.get(skill.bot))
            for skill in self._portrait.skills
        ]
        return self._bars(bars, top=1)

    def pieces(self) -> Markup:
        before = {piece.name: piece.win_share for piece in self._base.pieces} if self._base else {}
        bars = [Bar(piece.name, piece.win_share, before.get(piece.name)) for piece in self._portrait.pieces]
        shown = bars if len(bars) <= _MOST_PIECES else bars[: _MOST_PIECES // 2] + bars[-_MOST_PIECES // 2 :]
        return self._bars(shown, sum(bar.share.value for bar in bars) / len(bars))

    def board(self) -> Markup:
        picture = draw(self._games[-1], title=False, changes=bool(self._base))
        return self._inline(picture.svg, "The board at the start, and what its spaces do")

    def heat(self, portrait: Portrait) -> Markup:
        rules = for_all(self._games[0 if portrait is self._base else -1])
        picture = board_page(rules, Scene(), landings=list(portrait.landings.values()), titled=False, explained=False)
        return self._inline(picture.svg, "The board, darker where pieces land more often")

    def wheels(self) -> list[tuple[str, Markup]]:
        """With their captions: the game's, and its base's too if they differ."""
        drawn = {
            caption: draw(game, what="wheels", title=False)
            for caption, game in zip(("This variant", "Base game"), reversed(self._games), strict=False)
            if game.rules.spinners or game.rules.wheels
        }
        if len(drawn) == len(self._games) and len({picture.dot for picture in drawn.values()}) == 1:
            drawn = {"": drawn["This variant"]}
        return [(caption, self._inline(each.svg, "The dice, spinners and wheels")) for caption, each in drawn.items()]

    def _bars(self, bars: Sequence[Bar], even: float | None = None, top: float | None = None) -> Markup:
        told = "; ".join(f"{bar.name}: {numbers.percent(bar.share.value, 1)}" for bar in bars)
        return self._inline(share_bars(bars, even, top), told)

    def _inline(self, svg: str, description: str) -> Markup:
        """With ids of its own, and no style sheet, since both would reach the whole page.

        Matplotlib and Graphviz escape the brackets in text, so these patterns meet only markup.
        """
        prefix = f"p{next(self._numbers)}-"
        root, body = svg[svg.index("<svg") :].split(">", 1)
        body = re.sub(r"<style.*?</style>|<!--.*?-->", "", body, flags=re.DOTALL)
        body = re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", tag[0]), body)
        box = re.findall(r'viewBox="([^"]*)"', root)[-1]
        width = float(box.split()[2]) * 1.5
        label = escape(printable(description))
        return Markup(f'<svg role="img" aria-label="{label}" viewBox="{box}" width="{width:.0f}">{body}')


def _seat(place: int, name: str) -> str:
    return f"Seat {place + 1}" if name == f"Player {place + 1}" else f"Seat {place + 1}, {name.lower()}"
