"""The number of players and the options: what a file allows, and what was asked for."""

import re
from collections.abc import Mapping

from ... import ir, limits
from ...diagnostics import Span, whole_file_span
from ...syntax.tree import Syntax
from ..errors import ErrorKind, ResolveError, make_error, quoted_list
from ..literals import in_range, parse_integer
from ..names import fold_case, name_key
from ..scope import Context
from ..symbols import SymbolTable
from ..syntax_queries import children_of
from .item_lists import declare_words

OptionValue = bool | int | str
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}


def declare_players(lines: list[Syntax], asked: int | None, context: Context) -> None:
    symbols = context.symbols
    colours: dict[int, tuple[int, ...]] = {}
    for line in lines:
        with context.recovering(line):
            _read_players(line, colours, context)
    if not colours:
        return
    symbols.player_counts = tuple(sorted(colours))
    symbols.players = symbols.player_counts[0]
    if asked is not None and not context.diagnostics.errors:
        with context.recovering():
            symbols.players = _check_player_count(asked, lines[0].at, symbols)
    symbols.seat_colours = colours[symbols.players]


def _read_players(line: Syntax, colours: dict[int, tuple[int, ...]], context: Context) -> None:
    fewest = parse_integer(line.child("fewest"))
    most = parse_integer(line.optional("most") or line.child("fewest"))
    listed = line.optional("names")
    names = declare_words(listed, context)
    context.symbols.colours.update(dict.fromkeys(names))
    if fewest > most:
        raise make_error(line.at, ErrorKind.BACKWARDS, low=fewest, high=most)
    if fewest < 1:
        raise make_error(line.child("fewest").at, ErrorKind.NO_PLAYERS)
    if most > limits.PLAYERS:
        raise make_error(line.at, ErrorKind.TOO_MANY, limit=limits.PLAYERS, what="players")
    if listed and len(names) < most:
        raise make_error(listed.at, ErrorKind.FEW_COLOURS, count=most)
    for count in range(fewest, most + 1):
        if count in colours:
            raise make_error(line.at, ErrorKind.PLAYERS_OVERLAP, count=count)
        colours[count] = names[:count]


def _check_player_count(asked: int, at: Span, symbols: SymbolTable) -> int:
    counts = symbols.player_counts
    if type(asked) is not int or asked not in counts:
        unbroken = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
        allowed = f"{counts[0]} to {counts[-1]}" if unbroken else quoted_list(counts).replace("`", "")
        raise make_error(at, ErrorKind.PLAYER_COUNT, count=repr(asked), allowed=allowed)
    return asked


def _parse_literal(node: Syntax) -> OptionValue:
    if node.kind in ("yes", "no"):
        return node.kind == "yes"
    return node.text if node.kind == "NAME" else parse_integer(node)


def declare_option(node: Syntax, context: Context) -> None:
    name, default, allowed = node.child("name"), _parse_literal(node.child("default")), node.optional("allowed")
    bounds, words = None, []
    if isinstance(default, str):
        if not allowed or allowed.kind != "names":
            advice = f"list its words, as in `from {default}, other`"
            raise make_error(node.at, ErrorKind.OPTION_RANGE, name=name.text, advice=advice)
        words = context.symbols.spellings(declare_words(allowed, context))
    elif allowed:
        if isinstance(default, bool) or allowed.kind != "bounds":
            advice = "a number takes `from 1 to 9`, and `yes` or `no` takes nothing"
            raise make_error(allowed.at, ErrorKind.OPTION_RANGE, name=name.text, advice=advice)
        low, high = bounds = parse_integer(allowed.child("low")), parse_integer(allowed.child("high"))
        if low > high:
            raise make_error(allowed.at, ErrorKind.BACKWARDS, low=low, high=high)
    option = ir.Option(at=node.at, name=name.text, value=default, default=default, bounds=bounds, words=tuple(words))
    default = _parse_option_value(option, default, node.child("default").at)
    context.symbols.options[name_key(name)] = option.model_copy(update={"value": default, "default": default})


def set_options(asked: Mapping[str, OptionValue], file: str, context: Context) -> None:
    for name, value in asked.items():
        with context.recovering():
            option = _lookup_option(Syntax("NAME", whole_file_span(file), text=str(name)), context)
            context.symbols.options[fold_case(option.name)] = option.model_copy(
                update={"value": _parse_option_value(option, value, option.at)}
            )


def _lookup_option(name: Syntax, context: Context) -> ir.Option:
    symbols = context.symbols
    if name_key(name) not in symbols.options:
        names = [each.name for each in symbols.options.values()]
        advice = f"the options are {quoted_list(names, 'and')}" if names else "this game has no options"
        raise context.diagnostics.unknown_name(name, "option", names, advice)
    return symbols.options[name_key(name)]


def _parse_option_value(option: ir.Option, asked: OptionValue, at: Span) -> OptionValue:
    """The value that an option takes when asked for one, which may be text as typed on a command line."""
    text = fold_case(asked.strip()) if isinstance(asked, str) else ""
    if isinstance(option.default, bool):
        truth = asked if isinstance(asked, bool) else _TRUTHS.get(text)
        if truth is None:
            raise _option_value_error(option, asked, "`yes` or `no`", at)
        return truth
    if option.words:
        word = next((each for each in option.words if fold_case(each) == text), None)
        if word is None:
            raise _option_value_error(option, asked, quoted_list(option.words), at)
        return word
    number = int(text) if re.fullmatch(r"[+-]?[0-9]{1,12}", text) else asked
    low, high = option.bounds or (-limits.LARGEST_NUMBER - 1, limits.LARGEST_NUMBER)
    if type(number) is not int or not in_range(number) or not low <= number <= high:
        raise _option_value_error(option, asked, f"a whole number from {low:,} to {high:,}", at)
    return number


def _option_value_error(option: ir.Option, asked: OptionValue, allowed: str, at: Span) -> ResolveError:
    shown = ("yes" if asked else "no") if isinstance(asked, bool) else asked
    return make_error(at, ErrorKind.OPTION_VALUE, name=option.name, value=shown, allowed=allowed)


def resolve_example_settings(
    node: Syntax | None, context: Context
) -> tuple[int | None, int | None, dict[str, OptionValue]]:
    """The players, turns and options that an example asks for."""
    players, turns, options = None, None, {}
    for condition in children_of(node, "conditions"):
        if condition.kind == "option_value":
            option = _lookup_option(condition.child("name"), context)
            options[option.name] = _parse_option_value(option, _parse_literal(condition.child("value")), condition.at)
        elif name_key(condition.child("name")) in ("player", "players"):
            players = _check_player_count(parse_integer(condition.child("number")), condition.at, context.symbols)
        elif name_key(condition.child("name")) in ("turn", "turns"):
            turns = parse_integer(condition.child("number"))
        else:
            advice = "write `3 players`, `1 turn` or `goal = 20`"
            raise context.diagnostics.unknown_name(condition.child("name"), "condition", ["players", "turns"], advice)
    return players, turns, options
