"""`draw`: checks the arguments, obtains the position or the landings to show, and chooses the page."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, get_args

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError, whole_file_span

from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bot, list_bots
from ..runtime.game import Game
from ..runtime.state import State
from ..runtime.view import View
from .output.paper import PAPERS, PaperName, fit_on_paper
from .output.picture import Picture, format_of
from .pages import board_page, turn_page, wheels_page
from .paint.visible_position import VisiblePosition
from .position_from_view import CaptionedPosition, position_after, position_in_state, position_in_view

PictureKind = Literal["board", "wheels", "turn"]


class DrawArgumentError(ValueError):
    """The arguments of `draw` are invalid or contradict each other. The message names them in backticks."""


def draw(
    subject: Game | State | View,
    path: str | os.PathLike[str] | None = None,
    *,
    what: PictureKind = "board",
    turn: int | None = None,
    seat: int | None = None,
    blank: bool = False,
    heat: bool = False,
    changes: bool = False,
    games: int | None = None,
    seed: int = 1,
    bots: Bot | Sequence[Bot] | None = None,
    title: bool = True,
    legend: bool = True,
    paper: PaperName | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Picture:
    """A picture of a game after setup or after `turn` turns between bots, or of a state or a view.

    It shows what `seat` knows, or else what is known to all. With a path, it is also saved as svg, png, pdf or dot.
    With `paper` it is a whole page of that size.
    """
    game = subject.game if isinstance(subject, State | View) else subject
    check_games(game)
    named = list_bots(bots)
    given = {"turn": turn is not None, "seat": seat is not None, "blank": blank, "heat": heat}
    _check_arguments(subject, what, [name for name, is_given in given.items() if is_given], turn, games, bool(named))
    if paper is not None and paper not in PAPERS:
        raise DrawArgumentError(f"`paper` must be a4 or letter, not {paper!r}")
    if path is not None:
        format_of(path)
    base = _base_rules(game) if changes else None

    if what == "turn":
        picture = turn_page(game.rules, base=base, show_title=title)
    elif heat:
        from .landing_counts import count_landings  # Imported here because the compiler is slow to load.

        means, how = count_landings(game, games, seed, named, progress)
        picture = board_page(
            rules_with_all_routes(game),
            VisiblePosition(),
            how,
            landings=means,
            base=base,
            show_title=title,
            show_legend=legend,
        )
    else:
        is_start = subject is game and turn is None and seat is None
        position, when = (
            CaptionedPosition(VisiblePosition(), "")
            if blank or (is_start and what == "wheels")
            else _position_to_draw(subject, turn, seat, seed, named)
        )
        if is_start:
            position, when = (
                replace(position, holdings=() if game.rules.board.spaces else position.holdings, wheels={}),
                "",
            )
        if what == "wheels":
            picture = wheels_page(game.rules, position, when, base=base, show_title=title)
        else:
            picture = board_page(
                rules_with_all_routes(game), position, when, base=base, show_title=title, show_legend=legend
            )
    if paper is not None:
        picture = fit_on_paper(picture, PAPERS[paper])
    if path is not None:
        picture.save(path)
    return picture


def _check_arguments(
    subject: Game | State | View, what: str, given: list[str], turn: int | None, games: int | None, bots: bool
) -> None:
    if what not in get_args(PictureKind):
        raise DrawArgumentError(f"`what` must be board, wheels or turn, not {what!r}")
    if turn is not None and turn < 0:
        raise DrawArgumentError("`turn` cannot be below 0")
    if games is not None and (games < 1 or "heat" not in given):
        raise DrawArgumentError("`games` is how many games `heat` plays: at least 1, and only with it")
    for name in given:
        if what == "turn" or (what == "wheels" and name in ("blank", "heat")):
            raise DrawArgumentError(f"`{name}` does not apply to a picture of the {what}")
        if name in ("blank", "heat") and len(given) > 1:
            raise DrawArgumentError(f"`{given[0]}` and `{given[1]}` do not go together")
        if not isinstance(subject, Game) and (name != "seat" or isinstance(subject, View)):
            raise DrawArgumentError(f"`{name}` does not apply to a {type(subject).__name__}")
    if bots and not {"turn", "heat"}.intersection(given):
        raise DrawArgumentError("`bots` play only for `turn` or `heat`")


def _base_rules(game: Game) -> ir.Rules:
    source = game.source.base
    if source is None:
        message = "this is not a variant, so it has no changes to show"
        raise game.error(whole_file_span(game.source.file), message, "name a file that starts with `variant`")
    # The variant may be for a number of players that its base does not allow.
    base = game.base if game.players in source.rules().player_counts else Game(source)
    assert base
    return rules_with_all_routes(base)


def _position_to_draw(
    subject: Game | State | View, turn: int | None, seat: int | None, seed: int, bots: list[Bot]
) -> CaptionedPosition:
    if isinstance(subject, Game):
        game = subject
        position, when = position_after(game, turn or 0, seat, seed, bots)
        when += f" Seed {seed}."
    else:
        game, seat = subject.game, seat if isinstance(subject, State) else subject.seat
        position, when = position_in_state(subject, seat) if isinstance(subject, State) else position_in_view(subject)
    return CaptionedPosition(position, f"{when} As {game.labels.player(seat - 1)} sees it." if seat else when)


def rules_with_all_routes(game: Game) -> ir.Rules:
    """The rules with the routes of unoccupied seats added, so that the board is the same for any player count."""
    rules, most = game.rules, max(game.rules.player_counts)
    if most > rules.players and any(not route.built_in for route in rules.routes):
        with suppress(RulesError):
            full = game.source.rules(most, game.explicit_options)
            if [space.name for space in full.board.spaces] == [space.name for space in rules.board.spaces]:
                return rules.model_copy(update={"routes": full.routes})
    return rules
