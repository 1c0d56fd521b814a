"""The order in which a rulebook's declarations are resolved, each stage seeing all before it."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from .. import ir, limits
from ..diagnostics import RulesError, whole
from ..syntax.tree import Rulebook, Syntax
from . import board, components, definitions, events, examples, routes, scripts, settings, strategies
from .amounts import amount
from .box import Box, Pending
from .drawing import resolve_drawing
from .faults import Fault, refuse
from .names import key
from .scope import Scope
from .trees import part, parts, statements_in

Declarations = defaultdict[str, list[Syntax]]

_REQUIRED = {
    "title": ("game", 'a first line such as `game "My game"`'),
    "players": ("players", "a line such as `players 2 to 4`"),
    "turn": ("turn", "a `turn:` block that says what a player does"),
}
_SINGLE = ("title", "about", "limit", "board", "setup", "turn", "drawing")
_VALUES = ("option", "kind", "pieces", "cards", "pile", "counter", "die", "spinner", "wheel", "noun")


def resolve(rulebook: Rulebook, players: int | None, options: Mapping[str, bool | int | str]) -> ir.Rules:
    """The typed IR for one number of players and one value of each option. Raises RulesError with every fault."""
    box = Box()
    said = _sort(rulebook, box)
    settings.seat_players(said["players"], players, box)
    _each(said["option"], settings.declare_option, box)
    settings.set_options(options, rulebook.file, box)
    box.nouns = {key(part(node)): Pending(part(node), node) for node in said["noun"]}
    _components(said, rulebook, box)
    _own_words(said, box)
    rules = _scripts(said, rulebook, box)
    if box.diagnostics:
        in_order = sorted(dict.fromkeys(box.diagnostics), key=lambda each: each.at)
        raise RulesError(in_order[: limits.ERRORS], rulebook.sources)
    try:
        drawing = resolve_drawing(next(iter(said["drawing"]), None), rules)
    except RulesError as error:
        raise RulesError(error.diagnostics, rulebook.sources) from None
    return rules.model_copy(update={"drawing": drawing})


def _sort(rulebook: Rulebook, box: Box) -> Declarations:
    """Sorts the declarations by kind, leaving out any whose name is taken."""
    said: Declarations = defaultdict(list)
    scripts: dict[str, Syntax] = {}
    strategies: dict[str, Syntax] = {}
    for node in rulebook.declarations:
        with box.recovering():
            if node.kind in _SINGLE and said[node.kind]:
                what = "`game`" if node.kind == "title" else f"`{node.kind}`"
                raise refuse(node.at, Fault.TWICE, what=what, line=said[node.kind][0].at.line)
            if node.kind in _VALUES:
                box.declare(part(node))
            elif node.kind in ("rule", "procedure", "strategy"):
                box.declare(part(node), strategies if node.kind == "strategy" else scripts)
            elif node.kind in ("setup", "turn"):
                box.declare(Syntax("NAME", node.at, text=node.kind), scripts)
            said["spinner" if node.kind == "die" else node.kind].append(node)
        for line in parts(node) if node.kind == "board" and node is said["board"][0] else ():
            if line.kind in board.AREAS:
                with box.recovering():
                    box.declare(board.area_name(line))
    lines = [line for node in rulebook.declarations for line in statements_in(node)]
    box.reverses = any(line.kind == "reverse" for line in lines)
    box.drops_out = any(line.kind == "becomes" and key(part(line, 1)) == "out" for line in lines)
    for kind, (word, example) in _REQUIRED.items():
        if not said[kind]:
            box.report(refuse(whole(rulebook.file), Fault.MISSING, what=word, example=example))
    return said


def _each(nodes: list[Syntax], declare: Callable[[Syntax, Box], None], box: Box) -> None:
    for node in nodes:
        with box.recovering(node):
            declare(node, box)


def _components(said: Declarations, rulebook: Rulebook, box: Box) -> None:
    _each(said["kind"], components.declare_kind, box)
    _each(said["pieces"], components.declare_pieces, box)
    _each(said["cards"], components.declare_cards, box)
    _each(said["pile"], components.declare_pile, box)
    _each(said["spinner"], components.declare_spinner, box)
    _each(said["wheel"], components.declare_wheel, box)
    board.lay_board(next(iter(said["board"]), None), box)
    routes.seat_routes(said["players"][0].at if said["players"] else whole(rulebook.file), box)
    _each(said["counter"], components.declare_counter, box)


def _own_words(said: Declarations, box: Box) -> None:
    # To know what `a step is safe if …` is about, `step` must be resolved, and it may use other adjectives.
    for node in sorted(said["adjective"] + said["attribute"], key=lambda each: key(part(each)) in box.nouns):
        with box.recovering(part(node, 1)):
            definitions.declare(node, box)
    for pending in [*box.adjectives.values(), *box.attributes.values(), *box.nouns.values()]:
        with box.recovering():
            box.demand(pending, pending.name.at, definitions.resolve)


def _scripts(said: Declarations, rulebook: Rulebook, box: Box) -> ir.Rules:
    box.procedures = {key(part(node)): Pending(part(node), node) for node in said["procedure"]}
    setup: ir.Script = ()
    turn: ir.Script = ()
    rules, procedures, tests, limit = [], [], [], 10_000
    for node in said["limit"]:
        with box.recovering():
            limit = amount(part(node), box, least=1)
    for node in said["setup"]:
        with box.recovering():
            setup = scripts.block(part(node), Scope(box, "setup", "setup"))
    for node in said["turn"]:
        with box.recovering():
            turn = scripts.block(part(node), Scope(box, "turn", "turn"))
    for node in said["rule"]:
        with box.recovering():
            rules.append(events.rule(node, box))
    for pending in box.procedures.values():
        with box.recovering():
            procedures.append(box.demand(pending, pending.name.at, scripts.procedure))
        if pending.result is None:
            box.spoilt.add(key(pending.name))
    named = {node.kind: node for node in said["setup"] + said["turn"]}
    named |= {key(part(node)): node for node in said["rule"] + said["procedure"]}
    ways = [strategies.strategy(node, named, node.at.file != rulebook.file, box) for node in said["strategy"]]
    for node in said["example"]:
        with box.recovering():
            tests.append(examples.example(node, box))
    return _assemble(said, rulebook, box, turn).model_copy(
        update={
            "turn_limit": limit,
            "setup": setup,
            "rules": tuple(rules),
            "procedures": tuple(procedures),
            "strategies": tuple(ways),
            "examples": tuple(tests),
        }
    )


def _assemble(said: Declarations, rulebook: Rulebook, box: Box, turn: ir.Script) -> ir.Rules:
    areas = tuple(box.areas.values())
    return ir.Rules(
        at=said["title"][0].at if said["title"] else whole(rulebook.file),
        title="".join(part(node).text for node in said["title"]),
        about="".join(part(node).text for node in said["about"]),
        players=box.players,
        player_counts=box.player_counts,
        colours=box.seats,
        words=tuple(box.words),
        options=tuple(box.options.values()),
        kinds=tuple(box.kinds.values()),
        board=ir.Board(marks=tuple(box.marks), spaces=tuple(box.spaces), areas=areas, axes=tuple(box.axes)),
        routes=tuple(box.routes.values()),
        pieces=tuple(box.pieces.values()),
        cards=tuple(box.cards.values()),
        piles=tuple(box.piles.values()),
        counters=tuple(box.counters.values()),
        spinners=tuple(box.spinners.values()),
        wheels=tuple(box.wheels.values()),
        definitions=tuple(box.definitions),
        turn=turn,
        turn_at=said["turn"][0].at if said["turn"] else whole(rulebook.file),
        sources=tuple(ir.Source(file=file, text=text) for file, text in rulebook.sources.items()),
    )
