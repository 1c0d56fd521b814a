"""The resolver's stages in order: settings, components and board, definitions, scripts, drawing hints.

Each stage sees the symbols of those before it. An error abandons only its own declaration or statement, so one run
reports them all; IR is returned only if there are none.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from .. import ir, limits
from ..diagnostics import RulesError, whole_file_span
from ..syntax.tree import Rulebook, Syntax
from .card_parts import names_of_shown_parts
from .declarations.board import AREA_KINDS, area_name, declare_board
from .declarations.components import (
    declare_cards,
    declare_counter,
    declare_kind,
    declare_pieces,
    declare_pile,
    declare_spinner,
    declare_wheel,
)
from .declarations.definitions import declare_definition, resolve_definition
from .declarations.drawing import resolve_drawing
from .declarations.examples import resolve_example
from .declarations.measures import resolve_measure
from .declarations.procedures import resolve_procedure
from .declarations.routes import declare_seat_routes
from .declarations.rules import resolve_rule
from .declarations.settings import declare_option, declare_players, set_options
from .declarations.shapes import check_shapes_fit, declare_shapes
from .declarations.starting_pieces import starting_moves
from .declarations.strategies import resolve_strategy
from .declarations.tables import check_column_names
from .errors import ErrorKind, make_error
from .explanations import place_explanations
from .expressions.arguments import report_stray_arguments
from .expressions.constants import resolve_amount
from .expressions.dispatch import resolve_expression
from .link_table import with_link_counters
from .names import name_key
from .scope import Context, Scope
from .sides import declare_sides
from .statements.control_flow import resolve_block
from .symbols import Deferred, SymbolTable
from .syntax_queries import names_bound_in, statements_in

T = TypeVar("T")
Declarations = defaultdict[str, list[Syntax]]

_REQUIRED = {
    "title": ("game", 'a first line such as `game "My game"`'),
    "players": ("players", "a line such as `players 2 to 4`"),
    "turn": ("turn", "a `turn:` block that says what a player does"),
}
_AT_MOST_ONCE = ("title", "about", "limit", "board", "setup", "turn", "drawing")
_VALUE_KINDS = ("option", "kind", "pieces", "cards", "pile", "counter", "die", "spinner", "wheel", "noun")


def resolve(rulebook: Rulebook, players: int | None, options: Mapping[str, bool | int | str]) -> ir.Rules:
    """The typed IR for one number of players and one value of each option. Raises RulesError with every error."""
    context = Context(resolve_expression)
    by_kind = _collect_declarations(rulebook, context)
    declare_players(by_kind["players"], players, context)
    _declare_each(by_kind["option"], declare_option, context)
    set_options(options, rulebook.file, context)
    context.symbols.nouns = _defer(by_kind["noun"], resolve_definition, context)
    _declare_components(by_kind, rulebook, context)
    context.symbols.has_components = True
    context.symbols.procedures = _defer(by_kind["procedure"], resolve_procedure, context)
    _resolve_definitions(by_kind, context)
    check_column_names(context)
    rules = _resolve_scripts(by_kind, rulebook, context)
    if context.diagnostics.errors:
        in_order = sorted(dict.fromkeys(context.diagnostics.errors), key=lambda each: each.at)
        raise RulesError(in_order[: limits.ERRORS], rulebook.sources)
    rules = rules.model_copy(update={"board": _with_links(rules.board, context.symbols)})
    try:
        drawing = resolve_drawing(next(iter(by_kind["drawing"]), None), rules, context)
    except RulesError as error:
        raise RulesError(error.diagnostics, rulebook.sources) from None
    board = _with_links(rules.board, context.symbols)  # A highlight may be the first to speak of links.
    return with_link_counters(rules.model_copy(update={"drawing": drawing, "board": board}))


def _with_links(board: ir.Board, symbols: SymbolTable) -> ir.Board:
    return board.model_copy(update={"links": tuple(symbols.links), "leaps": tuple(symbols.leaps)})


def _collect_declarations(rulebook: Rulebook, context: Context) -> Declarations:
    """Groups the declarations by kind and reserves their names. One whose name is taken is reported and left out."""
    symbols = context.symbols
    by_kind: Declarations = defaultdict(list)
    script_names: dict[str, Syntax] = {}
    strategy_names: dict[str, Syntax] = {}
    measure_names: dict[str, Syntax] = {}
    for node in rulebook.declarations:
        with context.recovering():
            if node.kind in _AT_MOST_ONCE and by_kind[node.kind]:
                what = "`game`" if node.kind == "title" else f"`{node.kind}`"
                raise make_error(node.at, ErrorKind.TWICE, what=what, line=by_kind[node.kind][0].at.line)
            if node.kind in _VALUE_KINDS:
                symbols.declare(node.child("name"))
            elif node.kind in ("rule", "procedure", "strategy"):
                symbols.declare(node.child("name"), strategy_names if node.kind == "strategy" else script_names)
            elif node.kind == "measure":
                symbols.declare(node.child("name"), measure_names)
            elif node.kind in ("setup", "turn"):
                symbols.declare(Syntax("NAME", node.at, text=node.kind), script_names)
            by_kind["spinner" if node.kind == "die" else node.kind].append(node)
        for line in node.children("lines") if node.kind == "board" and node is by_kind["board"][0] else ():
            if line.kind in AREA_KINDS:
                with context.recovering():
                    symbols.declare(area_name(line))
    lines = [line for node in rulebook.declarations for line in statements_in(node)]
    symbols.shown_parts = names_of_shown_parts(lines)
    symbols.bound_names = names_bound_in(rulebook.declarations)
    symbols.can_reverse = any(line.kind == "reverse" for line in lines)
    symbols.can_drop_out = any(line.kind == "becomes" and name_key(line.child("name")) == "out" for line in lines)
    symbols.has_final_rules = any(node.child("event").kind == "game_ends" for node in by_kind["rule"])
    definitions = by_kind["adjective"] + by_kind["attribute"] + by_kind["noun"]
    report_stray_arguments(rulebook.declarations, definitions, context)
    for kind, (word, example) in _REQUIRED.items():
        if not by_kind[kind]:
            context.diagnostics.report(
                make_error(whole_file_span(rulebook.file), ErrorKind.MISSING, what=word, example=example)
            )
    return by_kind


def _declare_each(nodes: list[Syntax], declare: Callable[[Syntax, Context], None], context: Context) -> None:
    for node in nodes:
        with context.recovering(node):
            declare(node, context)


def _defer(nodes: list[Syntax], resolver: Callable[[Syntax, Context], T], context: Context) -> dict[str, Deferred[T]]:
    """The declarations by name, each to be resolved when it is first used."""
    return {name_key(node.child("name")): Deferred(node, partial(resolver, node, context)) for node in nodes}


def _declare_components(by_kind: Declarations, rulebook: Rulebook, context: Context) -> None:
    declare_shapes(by_kind["shape"], context)
    _declare_each(by_kind["kind"], declare_kind, context)
    _declare_each(by_kind["pieces"], declare_pieces, context)
    _declare_each(by_kind["cards"], declare_cards, context)
    _declare_each(by_kind["pile"], declare_pile, context)
    _declare_each(by_kind["spinner"], declare_spinner, context)
    _declare_each(by_kind["wheel"], declare_wheel, context)
    declare_board(next(iter(by_kind["board"]), None), context)
    check_shapes_fit(context)
    declare_sides(rulebook, context)
    declare_seat_routes(
        by_kind["players"][0].at if by_kind["players"] else whole_file_span(rulebook.file), context.symbols
    )
    _declare_each(by_kind["counter"], declare_counter, context)


def _resolve_definitions(by_kind: Declarations, context: Context) -> None:
    symbols = context.symbols
    # To know what `a step is safe if …` is about, `step` must be resolved, and it may use other adjectives.
    nodes = by_kind["adjective"] + by_kind["attribute"]
    for node in sorted(nodes, key=lambda each: name_key(each.child("noun")) in symbols.nouns):
        with context.recovering(node.child("name")):
            declare_definition(node, context)
    for deferred in [*symbols.adjectives.values(), *symbols.attributes.values(), *symbols.nouns.values()]:
        with context.recovering():
            context.force(deferred, deferred.name.at)


def _resolve_scripts(by_kind: Declarations, rulebook: Rulebook, context: Context) -> ir.Rules:
    symbols = context.symbols
    setup: ir.Script = ()
    turn: ir.Script = ()
    rules, procedures, examples, limit = [], [], [], 10_000
    for node in by_kind["limit"]:
        with context.recovering():
            limit = resolve_amount(node.child("turns"), context, least=1)
    for node in by_kind["setup"]:
        with context.recovering():
            setup = resolve_block(node.child("body"), Scope(context, "setup", "setup"))
    for node in by_kind["turn"]:
        with context.recovering():
            turn = resolve_block(node.child("body"), Scope(context, "turn", "turn"))
    for node in by_kind["rule"]:
        with context.recovering():
            rules.append(resolve_rule(node, by_kind["turn"] + by_kind["rule"] + by_kind["procedure"], context))
    for deferred in symbols.procedures.values():
        with context.recovering():
            procedures.append(context.force(deferred, deferred.name.at))
        if deferred.result is None:
            context.diagnostics.failed_scripts.add(name_key(deferred.name))
    scripts_by_name = {node.kind: node for node in by_kind["setup"] + by_kind["turn"]}
    scripts_by_name |= {name_key(node.child("name")): node for node in by_kind["rule"] + by_kind["procedure"]}
    resolved_strategies = [
        resolve_strategy(node, scripts_by_name, rulebook.file, context) for node in by_kind["strategy"]
    ]
    for node in by_kind["example"]:
        with context.recovering():
            examples.append(resolve_example(node, context))
    measures = []
    for node in by_kind["measure"]:
        with context.recovering():
            measures.append(resolve_measure(node, context))
    return _assemble(by_kind, rulebook, symbols, turn).model_copy(
        update={
            "turn_limit": limit,
            "setup": (*starting_moves(context), *setup),
            "rules": tuple(rules),
            "procedures": tuple(procedures),
            "explanations": place_explanations(rulebook, context.sentences),
            "strategies": tuple(resolved_strategies),
            "measures": tuple(measures),
            "examples": tuple(examples),
        }
    )


def _assemble(by_kind: Declarations, rulebook: Rulebook, symbols: SymbolTable, turn: ir.Script) -> ir.Rules:
    areas = tuple(symbols.areas.values())
    return ir.Rules(
        at=by_kind["title"][0].at if by_kind["title"] else whole_file_span(rulebook.file),
        title="".join(node.child("title").text for node in by_kind["title"]),
        about="".join(node.child("text").text for node in by_kind["about"]),
        players=symbols.players,
        player_counts=symbols.player_counts,
        colours=symbols.seat_colours,
        words=tuple(symbols.words),
        options=tuple(symbols.options.values()),
        kinds=tuple(symbols.kinds.values()),
        board=ir.Board(marks=tuple(symbols.marks), spaces=tuple(symbols.spaces), areas=areas, axes=tuple(symbols.axes)),
        routes=tuple(symbols.routes.values()),
        pieces=tuple(symbols.pieces.values()),
        cards=tuple(symbols.cards.values()),
        piles=tuple(symbols.piles.values()),
        counters=tuple(symbols.counters.values()),
        spinners=tuple(symbols.spinners.values()),
        wheels=tuple(symbols.wheels.values()),
        shapes=tuple(symbols.shapes),
        sides=symbols.sides,
        columns=tuple(symbols.columns.values()),
        definitions=tuple(symbols.definitions),
        turn=turn,
        turn_at=by_kind["turn"][0].at if by_kind["turn"] else whole_file_span(rulebook.file),
        sources=tuple(ir.Source(file=file, text=text) for file, text in rulebook.sources.items()),
    )
