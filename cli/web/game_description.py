"""The static description of a game that the page fetches once, from the route `box`: its board, dice and rules."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from rulesrun.dsl.diagnostics import whole_file_span
from rulesrun.interpreter.diagrams.drawing import draw
from rulesrun.interpreter.diagrams.layout.board_layout import BoardLayout, lay_out_board
from rulesrun.interpreter.diagrams.layout.link_shapes import shape_links
from rulesrun.interpreter.diagrams.output.illustrations import data_uri
from rulesrun.interpreter.diagrams.output.picture import Picture
from rulesrun.interpreter.diagrams.output.render import GraphvizError
from rulesrun.interpreter.diagrams.paint.link_routing import LinkRouter
from rulesrun.interpreter.rulebook.book import write_rulebook
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.rules_text import rules_for_players
from rulesrun.interpreter.session.session import HUMAN, Session
from rulesrun.interpreter.table_values import in_a_line


class GameDescription:
    def __init__(self, session: Session) -> None:
        self.session, self.game, self.styles = session, session.game, ComponentStyles(session.game)
        self._picture = draw(self.game, blank=True, title=False, legend=False) if self.game.layout.spare else None
        try:
            self.board = self._picture.svg if self._picture else ""
        except GraphvizError as fault:
            hint = "install Graphviz, or play in the terminal"
            raise self.game.error(whole_file_span(self.game.source.file), str(fault), hint) from None

    @cached_property
    def legend(self) -> str:
        """The board again, with what its marks mean."""
        return draw(self.game, blank=True, title=False).svg

    @cached_property
    def contents(self) -> dict[str, object]:
        game, styles = self.game, self.styles
        return {
            "title": game.title,
            "about": game.rules.about,
            "rules": rules_for_players(game),
            "rulebook": write_rulebook(game.rules, game.base.rules if game.base else None),
            "players": styles.players,
            "seats": [game.labels.unnamed_player(seat) for seat in range(game.players)],
            "bots": [None if name == HUMAN else name for name in self.session.seats],
            "stacks": styles.stacks,
            "dials": styles.dials,
            "images": {key: data_uri(png) for key, png in styles.stylesheet.images.items()},
            "board": self._picture and self._board(self._picture),
        }

    def _board(self, picture: Picture) -> dict[str, object]:
        layout, frame = lay_out_board(self.game.rules), re.findall(r'viewBox="([^"]*)"', picture.svg)[0].split()
        spaces = [
            {
                "x": at.x,
                "y": at.y,
                "r": at.radius,
                "outline": spot.outline,
                "name": self.game.labels.marked_space(n),
                "values": in_a_line(self.styles.stylesheet.space_values.get(n, [])),
                "isNamed": self.game.rules.board.spaces[n].word is not None,
                "isCrossing": self.styles.stylesheet.hint("shape", n) == "crossing",
                "hasSign": bool(self.styles.stylesheet.of_space(n).symbols),
            }
            for n, (at, spot) in enumerate(zip(picture.spaces, layout.spots, strict=True))
        ]
        links = [(link.start, link.end, link.is_jump) for link in layout.links]
        return {
            "width": float(frame[2]),
            "height": float(frame[3]),
            "spaces": spaces,
            "links": links,
        } | self._named_links(picture, layout)

    def _named_links(self, picture: Picture, layout: BoardLayout) -> dict[str, object]:
        """The shapes of the links that the rules speak of, in the picture's units."""
        if not self.game.rules.board.links:
            return {}
        drawn, spot = picture.spaces[0], layout.spots[0]
        unit = drawn.radius / spot.radius

        def placed(points: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
            return [
                (round(drawn.x + (x - spot.x) * unit, 1), round(drawn.y + (y - spot.y) * unit, 1)) for x, y in points
            ]

        shapes = shape_links(self.game.rules, layout, LinkRouter(layout, 1).polylines)
        return {
            "namedLinks": [
                {"road": placed(x.road), "wall": placed(x.wall), "isSide": x.is_side, "unit": unit} for x in shapes
            ]
        }
