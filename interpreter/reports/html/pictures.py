"""The charts and diagrams of a report, as SVG elements to inline in its page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count

from markupsafe import Markup, escape

from ...diagrams.drawing import draw, rules_with_all_routes
from ...diagrams.output.text_metrics import printable
from ...diagrams.pages import board_page
from ...diagrams.paint.visible_position import VisiblePosition
from ...english import without_underscores
from ...runtime.game import Game
from ...simulation.results import LengthStatistics
from ..charts.report_charts import ShareBar, plot_lead, plot_lengths, plot_measure, plot_shares
from ..prose import numbers
from ..prose.own_measures import measure_label
from ..statistics.estimates import MeasureSummary
from ..statistics.game_profile import GameProfile, SeatBalance
from ..statistics.lead import Lead
from ..statistics.skill import SEARCH_BOT

_MAX_PIECES = 24
_LEGIBLE_PIXELS, _MAX_ZOOM = 10, 2  # On a phone, a picture is enlarged until its smallest words are so high.


class ReportPictures:
    """Draws each picture when the template asks for it."""

    def __init__(self, profile: GameProfile, base: GameProfile | None, games: Sequence[Game]) -> None:
        self._profile, self._base, self._games, self._numbers = profile, base, games, count(1)

    def seats(self, seating: SeatBalance, bases: Sequence[SeatBalance]) -> Markup:
        """Win shares by seat. The charts for all player counts share one scale."""
        profiles = [self._profile, *([self._base] if self._base else [])]
        tables = [each for profile in profiles for each in profile.seatings if each.gap]
        tables += [profile.practised.seating for profile in profiles if profile.practised]
        before = next((each for each in bases if each.players == seating.players), None)
        top = max(seat.win_share.interval[1] for each in [*tables, seating, before or seating] for seat in each.seats)
        bars = [
            ShareBar(_seat_label(place, seat.name), seat.win_share, before.seats[place].win_share if before else None)
            for place, seat in enumerate(seating.seats)
        ]
        if not (seating.gap or (before and before.gap)):
            return self._bars([bars[0]._replace(name="Games won")], top=1)
        return self._bars(bars, sum(bar.share.value for bar in bars) / len(bars), top)

    def lengths(self, lengths: LengthStatistics, base: LengthStatistics | None) -> Markup:
        return self._inline(plot_lengths(lengths, base), "How many games took each number of turns")

    def lead(self, lead: Lead, base: Lead | None) -> Markup:
        return self._inline(plot_lead(lead, base), "The eventual winner's chance of winning, through the game")

    def measure(self, measure: MeasureSummary, base: MeasureSummary | None) -> Markup:
        label = measure_label(measure)
        if measure.is_test and measure.mean:
            return self._bars([ShareBar(label, measure.mean, base.mean if base else None)], top=1)
        return self._inline(plot_measure(measure, base, label), f"How often each value came up: {label}")

    def skills(self) -> Markup:
        before = {skill.bot: skill.win_share for skill in self._base.skills} if self._base else {}
        names = {"random": "Guessing", SEARCH_BOT: "Looking ahead"}
        bars = [
            ShareBar(
                names.get(skill.bot, f"“{without_underscores(skill.bot)}”"), skill.win_share, before.get(skill.bot)
            )
            for skill in self._profile.skills
        ]
        return self._bars(bars, top=1)

    def pieces(self) -> Markup:
        before = {piece.name: piece.win_share for piece in self._base.pieces} if self._base else {}
        bars = [ShareBar(piece.name, piece.win_share, before.get(piece.name)) for piece in self._profile.pieces]
        shown = bars if len(bars) <= _MAX_PIECES else bars[: _MAX_PIECES // 2] + bars[-_MAX_PIECES // 2 :]
        return self._bars(shown, sum(bar.share.value for bar in bars) / len(bars))

    def board(self) -> Markup:
        picture = draw(self._games[-1], title=False, changes=bool(self._base))
        return self._inline(picture.svg, "The board at the start, and what its spaces do")

    def heat(self, profile: GameProfile) -> Markup:
        rules = rules_with_all_routes(self._games[0 if profile is self._base else -1])
        picture = board_page(
            rules, VisiblePosition(), landings=list(profile.landings.values()), show_title=False, show_legend=False
        )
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

    def _bars(self, bars: Sequence[ShareBar], even: float | None = None, top: float | None = None) -> Markup:
        told = "; ".join(f"{bar.name}: {numbers.format_percent(bar.share.value, 1)}" for bar in bars)
        return self._inline(plot_shares(bars, even, top), told)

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
        sizes = map(float, re.findall(r'<text [^>]*font-size="([0-9.]+)"', body))
        legible = float(box.split()[2]) * min(_LEGIBLE_PIXELS / max(min(sizes, default=_LEGIBLE_PIXELS), 1), _MAX_ZOOM)
        size = f'width="{width:.0f}" style="--legible: {legible:.0f}px"'
        return Markup(f'<svg role="img" aria-label="{label}" viewBox="{box}" {size}>{body}')


def _seat_label(place: int, name: str) -> str:
    return f"Seat {place + 1}" if name == f"Player {place + 1}" else f"Seat {place + 1}, {name.lower()}"
