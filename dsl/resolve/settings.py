"""The number of players and the options: what a file allows, and what was asked for."""

import re
from collections.abc import Mapping

from .. import ir, limits
from ..diagnostics import Span, whole
from ..syntax.tree import Syntax
from .amounts import in_range, integer
from .box import Box
from .faults import Fault, Refusal, refuse
from .lists import distinct
from .names import fold, key, listing
from .trees import part, parts

Setting = bool | int | str
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}


def seat_players(lines: list[Syntax], asked: int | None, box: Box) -> None:
    colours: dict[int, tuple[int, ...]] = {}
    for line in lines:
        with box.recovering(line):
            _read_players(line, colours, box)
    if not colours:
        return
    box.player_counts = tuple(sorted(colours))
    box.players = box.player_counts[0]
    if asked is not None and not box.diagnostics:
        with box.recovering():
            box.players = player_count(asked, lines[0].at, box)
    box.seats = colours[box.players]


def _read_players(line: Syntax, colours: dict[int, tuple[int, ...]], box: Box) -> None:
    fewest = integer(part(line))
    most = integer(line.parts[1] or part(line))
    names = distinct(line.parts[2], box)
    box.colours.update(dict.fromkeys(names))
    if fewest > most:
        raise refuse(line.at, Fault.BACKWARDS, low=fewest, high=most)
    if fewest < 1:
        raise refuse(part(line).at, Fault.NO_PLAYERS)
    if most > limits.PLAYERS:
        raise refuse(line.at, Fault.TOO_MANY, limit=limits.PLAYERS, what="players")
    if 0 < len(names) < most:
        raise refuse(part(line, 2).at, Fault.FEW_COLOURS, count=most)
    for count in range(fewest, most + 1):
        if count in colours:
            raise refuse(line.at, Fault.PLAYERS_OVERLAP, count=count)
        colours[count] = names[:count]


def player_count(asked: int, at: Span, box: Box) -> int:
    counts = box.player_counts
    if type(asked) is not int or asked not in counts:
        unbroken = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
        allowed = f"{counts[0]} to {counts[-1]}" if unbroken else listing(counts).replace("`", "")
        raise refuse(at, Fault.PLAYER_COUNT, count=repr(asked), allowed=allowed)
    return asked


def literal(node: Syntax) -> Setting:
    if node.kind in ("yes", "no"):
        return node.kind == "yes"
    return node.text if node.kind == "NAME" else integer(node)


def declare_option(node: Syntax, box: Box) -> None:
    name, default, allowed = part(node), literal(part(node, 1)), node.parts[2]
    bounds, words = None, []
    if isinstance(default, str):
        if not allowed or allowed.kind != "names":
            advice = f"list its words, as in `from {default}, other`"
            raise refuse(node.at, Fault.OPTION_RANGE, name=name.text, advice=advice)
        words = box.spelt(distinct(allowed, box))
    elif allowed:
        if isinstance(default, bool) or allowed.kind != "bounds":
            advice = "a number takes `from 1 to 9`, and `yes` or `no` takes nothing"
            raise refuse(allowed.at, Fault.OPTION_RANGE, name=name.text, advice=advice)
        low, high = bounds = integer(part(allowed)), integer(part(allowed, 1))
        if low > high:
            raise refuse(allowed.at, Fault.BACKWARDS, low=low, high=high)
    option = ir.Option(at=node.at, name=name.text, value=default, default=default, bounds=bounds, words=tuple(words))
    default = setting(option, default, part(node, 1).at)
    box.options[key(name)] = option.model_copy(update={"value": default, "default": default})


def set_options(asked: Mapping[str, Setting], file: str, box: Box) -> None:
    for name, value in asked.items():
        with box.recovering():
            option = option_called(Syntax("NAME", whole(file), text=str(name)), box)
            box.options[fold(option.name)] = option.model_copy(update={"value": setting(option, value, option.at)})


def option_called(name: Syntax, box: Box) -> ir.Option:
    if key(name) not in box.options:
        names = [each.name for each in box.options.values()]
        advice = f"the options are {listing(names, 'and')}" if names else "this game has no options"
        raise box.unknown(name, "option", names, advice)
    return box.options[key(name)]


def setting(option: ir.Option, asked: Setting, at: Span) -> Setting:
    """The value that an option takes when asked for one, which may be text as typed on a command line."""
    text = fold(asked.strip()) if isinstance(asked, str) else ""
    if isinstance(option.default, bool):
        truth = asked if isinstance(asked, bool) else _TRUTHS.get(text)
        if truth is None:
            raise _unsuitable(option, asked, "`yes` or `no`", at)
        return truth
    if option.words:
        word = next((each for each in option.words if fold(each) == text), None)
        if word is None:
            raise _unsuitable(option, asked, listing(option.words), at)
        return word
    number = int(text) if re.fullmatch(r"[+-]?[0-9]{1,12}", text) else asked
    low, high = option.bounds or (-limits.LARGEST_NUMBER - 1, limits.LARGEST_NUMBER)
    if type(number) is not int or not in_range(number) or not low <= number <= high:
        raise _unsuitable(option, asked, f"a whole number from {low:,} to {high:,}", at)
    return number


def _unsuitable(option: ir.Option, asked: Setting, allowed: str, at: Span) -> Refusal:
    shown = ("yes" if asked else "no") if isinstance(asked, bool) else asked
    return refuse(at, Fault.OPTION_VALUE, name=option.name, value=shown, allowed=allowed)


def conditions(node: Syntax | None, box: Box) -> tuple[int | None, int | None, dict[str, Setting]]:
    """The players, turns and options that an example asks for."""
    players, turns, options = None, None, {}
    for condition in parts(node):
        if condition.kind == "option_value":
            option = option_called(part(condition), box)
            options[option.name] = setting(option, literal(part(condition, 1)), condition.at)
        elif key(part(condition, 1)) in ("player", "players"):
            players = player_count(integer(part(condition)), condition.at, box)
        elif key(part(condition, 1)) in ("turn", "turns"):
            turns = integer(part(condition))
        else:
            advice = "write `3 players`, `1 turn` or `goal = 20`"
            raise box.unknown(part(condition, 1), "condition", ["players", "turns"], advice)
    return players, turns, options
