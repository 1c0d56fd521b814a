"""Runs the examples written in a rule file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Diagnostic, RulesError, Span

from ..core.evaluate import Evaluator
from .game import Game, Source
from .random_streams import Streams
from .state import State
from .turn_limit import CutShort

LUCK = 1  # The seed for shuffles, and for whatever setup and `given` leave to chance or to a player.
Row = tuple[str | ir.Value, ...]
Settings = tuple[tuple[str, bool | int | str], ...]


@dataclass(frozen=True)
class Outcome:
    """How one example went. `state` is where it stood when it failed or ended, if it got as far as that."""

    title: str
    at: Span
    failures: tuple[Diagnostic, ...]
    state: State | None


def run_examples(source: Source) -> list[Outcome]:
    """Raises RulesError if the rules themselves do not load."""

    @cache
    def resolved(players: int | None, options: Settings) -> ir.Rules:
        return source.rules(players, dict(options))

    return [_run(source, resolved, index, example) for index, example in enumerate(resolved(None, ()).examples)]


def _run(
    source: Source, resolved: Callable[[int | None, Settings], ir.Rules], index: int, listed: ir.Example
) -> Outcome:
    state = None
    try:
        rules = resolved(listed.players, listed.options)
        example = rules.examples[index]
        game = Game(CutShort(source, rules, listed.turns), listed.players, dict(listed.options), given=example.given)
        state, streams = game.start(), Streams(LUCK)
        for step in example.steps:
            state = _left_to_luck(state, streams)
            state = _step(state, step)
        state = _left_to_luck(state, streams)
    except RulesError as fault:
        return Outcome(listed.title, listed.at, fault.diagnostics, state)
    return Outcome(listed.title, listed.at, (), state)


def _left_to_luck(state: State, streams: Streams) -> State:
    """Past the rest of setup, or of a shuffle: no example could spell out all their draws."""
    while not state.is_over and (not state.turns or _is_shuffling(state)):
        state = state.after(state.drawn(streams))
    return state


def _is_shuffling(state: State) -> bool:
    return state.is_chance and state.game.words.decode(state.actions()[0], chance=True)[0].kind == "shuffle"


def _step(state: State, step: ir.Step) -> State:
    game = state.game
    if step.what == "expect":
        (test,), *_ = step.rows
        assert not isinstance(test, str)
        if not _evaluate(state, test):
            while isinstance(test, ir.Operation) and test.operator == "and":
                test = test.operands[_evaluate(state, test.operands[0])]
            raise game.error(test.at, "this does not hold", _how_it_stands(state, test))
        return state
    (row, *_), columns = step.rows, _columns_rolled(state)
    if step.what == "then" and 0 < columns < len(row):  # `then 2, 3, 6` is three rolls of one die.
        for start in range(0, len(row), columns):
            state = _step(state, step.model_copy(update={"rows": (row[start : start + columns],)}))
        return state
    offered = "; ".join(state.label(action) for action in state.actions())
    hint = f"{'chance gives' if state.is_chance else 'the choices are'}: {offered}"
    if state.is_over:
        hint = f"play stopped after turn {state.turns}" if state.unfinished else "the game is over"
    meant = [[action for action in state.actions() if _means(state, row, action)] for row in step.rows]
    for row, actions in zip(step.rows, meant, strict=True):
        if len(actions) != 1:
            at = next((each.at for each in row if not isinstance(each, str)), step.at)
            raise game.error(at, "several options fit this" if actions else "there is no such option", hint)
    if step.what == "then":
        return state.after(meant[0][0])
    if left := [action for action in state.actions() if [action] not in meant]:
        raise game.error(step.at, "there are more options than these", "also: " + "; ".join(map(state.label, left)))
    return state


def _columns_rolled(state: State) -> int:
    """How many things the die or spinner that is about to be rolled shows; 0 if none is."""
    run = state.game.words.decode(state.actions()[0], chance=True)[0] if state.is_chance else None
    rolled = (each for each in state.game.rules.spinners if run and (run.kind, run.name) == ("roll", each.name))
    return next((len(each.columns) for each in rolled), 0)


def _evaluate(state: State, value: ir.Value) -> int:
    evaluator = Evaluator(state.game.program.fields)
    size, function = len(evaluator.initial), evaluator.function(state.game.lowered.express(value))
    with state.game.faults_located():
        return function([*state.key, *evaluator.initial[size:]])


def _how_it_stands(state: State, test: ir.Value) -> str:
    """What a test that fails was looking at."""
    while isinstance(test, ir.Operation) and test.operator == "not":
        test = test.operands[0]
    words = state.game.words
    if isinstance(test, ir.Lies) and test.thing.type.sort == "piece":
        space = ir.Attribute(at=test.at, type=ir.SPACE, name="space", of=test.thing)
        return f"its place is {words.space(_evaluate(state, space))}"
    sides = test.operands[:2] if isinstance(test, ir.Operation) else ()
    sides = (test.thing, test.word) if isinstance(test, ir.Marked) else sides
    if sides and sides[0].type.sort not in ("card", "truth"):
        left, right = (words.value(side.type, _evaluate(state, side)) for side in sides)
        return f"this compares {left} with {right}"
    return "see the position below"


def _means(state: State, row: Row, action: int) -> bool:
    """Whether a row of an example says this action."""
    game, words = state.game, state.game.words
    if len(row) == 1 and isinstance(row[0], str) and row[0].casefold() == state.label(action).casefold():
        return True
    run, codes = words.decode(action, state.is_chance)
    operands = list(zip((type for type, _, _ in run.operands), codes, strict=True))
    if run.kind == "roll":
        spinner = next(each for each in game.rules.spinners if each.name == run.name)
        operands = list(zip(spinner.columns, spinner.outcomes[codes[0]].values, strict=True))
    if [type.sort for type, _ in operands] == ["card"]:
        operands *= len(row)  # Several things may be said of one card: `spades, 5`.
    return len(row) == len(operands) and all(
        _fits(state, said, *each) for said, each in zip(row, operands, strict=True)
    )


def _fits(state: State, said: str | ir.Value, type: ir.Type, code: int) -> bool:
    """A piece may be said by its name or its space, and a card by its face, its number, its space or its pile."""
    game, layout = state.game, state.game.layout
    readings = [(type, code)]
    if type.sort == "piece":
        store = layout.pieces[type.of]
        full = code * layout.stride + state.cells(store.places)[code] if store.places else code
        identity, place = layout.piece(type.of, full)
        readings += [(ir.SPACE, place), *([] if identity.name is None else [(ir.WORD, identity.name)])]
    elif type.sort == "player" and game.rules.colours:
        readings.append((ir.WORD, game.rules.colours[code]))
    elif type.sort == "card":
        readings = _card_readings(state, type, code)
    if isinstance(said, str):
        return any(
            each.sort != "card" and game.words.value(each, n).casefold() == said.casefold() for each, n in readings
        )
    value = _evaluate(state, said)
    if said.type.sort == "piece" and type.sort == "word":
        return value < len(names := layout.pieces[said.type.of].identities) and names[value].name == code
    return (said.type.sort, value) in [(each.sort, n) for each, n in readings]


def _card_readings(state: State, type: ir.Type, code: int) -> list[tuple[ir.Type, int]]:
    layout, store = state.game.layout, state.game.layout.cards[type.of]
    place, height, face = state.game.words.spot(type.of, code)
    pile = ir.Type(sort="pile", of=type.of)
    readings = [(ir.SPACE, place) if place < layout.spare else (pile, place - layout.stride)]
    cards = zip(*(state.cells(field) for field in (store.place, store.height, store.face)), strict=True)
    for card, (here, high, shown) in enumerate(cards):
        if here == place and (shown == face if layout.is_loose(place) else high == height):
            readings += [
                (type, card),
                *((ir.WORD, word) for word in (store.kind.faces[shown].word, *store.kind.faces[shown].marks)),
            ]
            readings += [(ir.NUMBER, number) for number in [store.kind.faces[shown].number] if number is not None]
    return readings
