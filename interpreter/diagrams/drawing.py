"""`draw`: works out what a picture is to show, and has it made."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, get_args

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError, whole

from ..bots.seating import Bot, listed_bots
from ..runtime.argument_checks import check_games
from ..runtime.game import Game
from ..runtime.state import State
from ..runtime.view import View
from .output.picture import Picture, format_of
from .pages import board_page, turn_page, wheels_page
from .paint.position import Scene
from .positions import Position, position_after, position_in

What = Literal["board", "wheels", "turn"]


class Conflict(ValueError):
    """What was asked for cannot be one picture. The message has the names of `draw`'s arguments in backticks."""


def draw(
    subject: Game | State | View,
    path: str | os.PathLike[str] | None = None,
    *,
    what: What = "board",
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
    progress: Callable[[int, int], None] | None = None,
) -> Picture:
    """A picture of a game after setup or after `turn` turns between bots, or of a state or a view.

    It shows what `seat` knows, or else what is known to all. With a path, it is also saved as svg, png, pdf or dot.
    """
    game = subject.game if isinstance(subject, State | View) else subject
    check_games(game)
    named = listed_bots(bots)
    given = {"turn": turn is not None, "seat": seat is not None, "blank": blank, "heat": heat}
    _check(subject, what, [name for name, is_given in given.items() if is_given], turn, games, bool(named))
    if path is not None:
        format_of(path)
    base = _base(game) if changes else None

    if what == "turn":
        picture = turn_page(game.rules, base=base, titled=title)
    elif heat:
        from .heat_map import landings  # It loads the compiler.

        means, how = landings(game, games, seed, named, progress)
        picture = board_page(for_all(game), Scene(), how, landings=means, base=base, titled=title, explained=legend)
    else:
        is_start = subject is game and turn is None and seat is None
        scene, when = (
            Position(Scene(), "")
            if blank or (is_start and what == "wheels")
            else _position(subject, turn, seat, seed, named)
        )
        if is_start:
            scene, when = replace(scene, holdings=() if game.rules.board.spaces else scene.holdings, wheels={}), ""
        if what == "wheels":
            picture = wheels_page(game.rules, scene, when, base=base, titled=title)
        else:
            picture = board_page(for_all(game), scene, when, base=base, titled=title, explained=legend)
    if path is not None:
        picture.save(path)
    return picture


def _check(
    subject: Game | State | View, what: str, given: list[str], turn: int | None, games: int | None, bots: bool
) -> None:
    if what not in get_args(What):
        raise Conflict(f"`what` must be board, wheels or turn, not {what!r}")
    if turn is not None and turn < 0:
        raise Conflict("`turn` cannot be below 0")
    if games is not None and (games < 1 or "heat" not in given):
        raise Conflict("`games` is how many games `heat` plays: at least 1, and only with it")
    for name in given:
        if what == "turn" or (what == "wheels" and name in ("blank", "heat")):
            raise Conflict(f"`{name}` does not apply to a picture of the {what}")
        if name in ("blank", "heat") and len(given) > 1:
            raise Conflict(f"`{given[0]}` and `{given[1]}` do not go together")
        if not isinstance(subject, Game) and (name != "seat" or isinstance(subject, View)):
            raise Conflict(f"`{name}` does not apply to a {type(subject).__name__}")
    if bots and not {"turn", "heat"}.intersection(given):
        raise Conflict("`bots` play only for `turn` or `heat`")


def _base(game: Game) -> ir.Rules:
    source = game.source.base
    if source is None:
        message = "this is not a variant, so it has no changes to show"
        raise game.error(whole(game.source.file), message, "name a file that starts with `variant`")
    # The variant may be for a number of players that its base does not allow.
    base = game.base if game.players in source.rules().player_counts else Game(source)
    assert base
    return for_all(base)


def _position(subject: Game | State | View, turn: int | None, seat: int | None, seed: int, bots: list[Bot]) -> Position:
    if isinstance(subject, Game):
        game = subject
        scene, when = position_after(game, turn or 0, seat, seed, bots)
        when += f" Seed {seed}."
    else:
        view = subject.view(seat) if isinstance(subject, State) else subject
        game, seat = view.game, view.seat
        scene, when = position_in(view)
    return Position(scene, f"{when} As {game.words.player(seat - 1)} sees it." if seat else when)


def for_all(game: Game) -> ir.Rules:
    """The rules with the routes of empty seats too, since a board does not change with who sits at it."""
    rules, most = game.rules, max(game.rules.player_counts)
    if most > rules.players and any(not route.built_in for route in rules.routes):
        with suppress(RulesError):
            full = game.source.rules(most, game.asked)
            if [space.name for space in full.board.spaces] == [space.name for space in rules.board.spaces]:
                return rules.model_copy(update={"routes": full.routes})
    return rules
