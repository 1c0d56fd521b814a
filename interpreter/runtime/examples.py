"""Runs the examples written in a rule file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Diagnostic, RulesError, Span

from ..core.evaluator import Evaluator, FaultError
from .faults import PlayFault, play_fault
from .game import Game
from .random_streams import RandomStreams
from .rule_sources import RuleSource, TurnLimitedSource
from .set_actions import chosen_things, names_all
from .state import State

_SEED = 1  # The seed for shuffles, and for whatever setup and `given` leave to chance or to a player.
Row = tuple[str | ir.Value, ...]
Settings = tuple[tuple[str, bool | int | str], ...]


@dataclass(frozen=True)
class ExampleResult:
    """How one example went. `state` is where it stood when it failed or ended, if it got as far as that."""

    title: str
    at: Span
    failures: tuple[Diagnostic, ...]
    state: State | None
    story: Sequence[str] = ()  # Up to a fault in play, if that is how it failed.


def run_examples(source: RuleSource) -> list[ExampleResult]:
    """Raises RulesError if the rules themselves do not load."""

    @cache
    def resolved(players: int | None, options: Settings) -> ir.Rules:
        return source.rules(players, dict(options))

    return [_run_example(source, resolved, index, example) for index, example in enumerate(resolved(None, ()).examples)]


def _run_example(
    source: RuleSource, resolved: Callable[[int | None, Settings], ir.Rules], index: int, declared: ir.Example
) -> ExampleResult:
    state = None
    try:
        rules = resolved(declared.players, declared.options)
        example = rules.examples[index]
        game = Game(
            TurnLimitedSource(source, rules, declared.turns),
            declared.players,
            dict(declared.options),
            given=example.given,
        )
        state, streams = game.start(), RandomStreams(_SEED)
        for step in example.steps:
            state = _skip_setup_and_shuffles(state, streams)
            state = _run_step(state, step)
        state = _skip_setup_and_shuffles(state, streams)
    except PlayFault as fault:
        return ExampleResult(declared.title, declared.at, fault.diagnostics, state, fault.story)
    except RulesError as fault:
        return ExampleResult(declared.title, declared.at, fault.diagnostics, state)
    return ExampleResult(declared.title, declared.at, (), state)


def _skip_setup_and_shuffles(state: State, streams: RandomStreams) -> State:
    """Play the rest of setup, or of a shuffle, at random: no example could spell out all their draws."""
    while not state.is_over and (not state.turns or _is_shuffling(state)):
        state = state.after(state.sample_action(streams))
    return state


def _is_shuffling(state: State) -> bool:
    return state.is_chance and state.game.labels.decode_action(state.actions()[0], chance=True)[0].kind == "shuffle"


def _run_step(state: State, step: ir.Step) -> State:
    """The state after one line of an example. Raises RulesError if the line does not hold."""
    game = state.game
    if step.what == "expect":
        (test,), *_ = step.rows
        assert not isinstance(test, str)
        if not _evaluate(state, test):
            while isinstance(test, ir.Operation) and test.operator == "and":
                test = test.operands[_evaluate(state, test.operands[0])]
            raise game.error(test.at, "this does not hold", _explain_failure(state, test))
        return state
    (row, *_), columns = step.rows, _columns_rolled(state)
    if step.what == "then" and 0 < columns < len(row):  # `then 2, 3, 6` is three rolls of one die.
        for start in range(0, len(row), columns):
            state = _run_step(state, step.model_copy(update={"rows": (row[start : start + columns],)}))
        return state
    offered = "; ".join(state.label(action) for action in state.actions())
    hint = f"{'chance gives' if state.is_chance else 'the choices are'}: {offered}"
    if state.is_over:
        hint = f"play stopped after turn {state.turns}" if state.unfinished else "the game is over"
    matches = [[action for action in state.actions() if _row_matches(state, row, action)] for row in step.rows]
    for row, actions in zip(step.rows, matches, strict=True):
        if len(actions) != 1:
            at = next((each.at for each in row if not isinstance(each, str)), step.at)
            raise game.error(at, "several options fit this" if actions else "there is no such option", hint)
    if step.what == "then":
        return state.after(matches[0][0])
    if left := [action for action in state.actions() if [action] not in matches]:
        raise game.error(step.at, "there are more options than these", "also: " + "; ".join(map(state.label, left)))
    return state


def _columns_rolled(state: State) -> int:
    """How many things the die or spinner that is about to be rolled shows; 0 if none is."""
    run = state.game.labels.decode_action(state.actions()[0], chance=True)[0] if state.is_chance else None
    rolled = (each for each in state.game.rules.spinners if run and (run.kind, run.name) == ("roll", each.name))
    return next((len(each.columns) for each in rolled), 0)


def _evaluate(state: State, value: ir.Value) -> int:
    evaluator = Evaluator(state.game.program.fields)
    size, function = len(evaluator.initial), evaluator.function(state.game.lowered.express(value))
    try:
        return function([*state.key, *evaluator.initial[size:]])
    except FaultError as error:
        raise play_fault(state.game, error, None, state.full_log()) from None


def _explain_failure(state: State, test: ir.Value) -> str:
    """What a test that fails was looking at."""
    while isinstance(test, ir.Operation) and test.operator == "not":
        test = test.operands[0]
    labels = state.game.labels
    if isinstance(test, ir.Lies) and test.thing.type.sort == "piece":
        space = ir.Attribute(at=test.at, type=ir.SPACE, name="space", of=test.thing)
        return f"its place is {labels.space(_evaluate(state, space))}"
    sides = test.operands[:2] if isinstance(test, ir.Operation) else ()
    sides = (test.thing, test.word) if isinstance(test, ir.Marked) else sides
    if sides and sides[0].type.sort not in ("card", "die", "truth"):
        left, right = (labels.value(side.type, _evaluate(state, side)) for side in sides)
        return f"this compares {left} with {right}"
    return "see the position below"


def _row_matches(state: State, row: Row, action: int) -> bool:
    """Whether a row of an example names this action."""
    game, labels = state.game, state.game.labels
    if len(row) == 1 and isinstance(row[0], str) and row[0].casefold() == state.label(action).casefold():
        return True
    run, codes = labels.decode_action(action, state.is_chance)
    if run.subsets:
        member, things = run.operands[0][0].member, chosen_things(run, action, state.offered) or []
        most = len(row) if member.sort == "card" else 1
        return names_all(row, things, lambda written, code: _operand_matches(state, written, member, code), most)
    operands = list(zip((type for type, _, _ in run.operands), codes, strict=True))
    if run.kind == "roll":
        spinner = next(each for each in game.rules.spinners if each.name == run.name)
        operands = list(zip(spinner.columns, spinner.outcomes[codes[0]].values, strict=True))
    if [type for type, _ in operands] == [ir.PLACING]:  # It may be named by all the spaces that it covers.
        spaces = [_evaluate(state, each) for each in row if not isinstance(each, str) and each.type == ir.SPACE]
        if len(spaces) == len(row):
            return sorted(spaces) == game.layout.placings.spaces_under(codes[0])
    elif run.kind == "choose" and run.name and operands:  # `then "buy", smithy`
        if not (isinstance(row[0], str) and row[0].casefold() == run.name.casefold() and row[1:]):
            return False
        row = row[1:]
    if [type.sort for type, _ in operands] == ["card"]:
        operands *= len(row)  # Several things may be said of one card: `spades, 5`.
    return len(row) == len(operands) and all(
        _operand_matches(state, written, *each) for written, each in zip(row, operands, strict=True)
    )


def _operand_matches(state: State, written: str | ir.Value, type: ir.Type, code: int) -> bool:
    """A piece may be named by its name or its space, and a card by its face, its number, its space or its pile."""
    game, layout = state.game, state.game.layout
    aliases = [(type, code)]
    if type.sort == "piece":
        store = layout.pieces[type.of]
        full = code * layout.stride + state.cells(store.places)[code] if store.places else code
        identity, place = layout.decode_piece(type.of, full)
        aliases += [(ir.SPACE, place), *([] if identity.name is None else [(ir.WORD, identity.name)])]
    elif type.sort == "player" and game.rules.colours:
        aliases.append((ir.WORD, game.rules.colours[code]))
    elif type.sort == "space" and code < layout.spare and (name := game.rules.board.spaces[code].word) is not None:
        aliases.append((ir.WORD, name))
    elif type.sort == "die" and code:
        dice = next(each for each in game.rules.spinners if each.name == type.of)
        aliases = list(zip(dice.columns, dice.outcomes[code - 1].values, strict=True))
    elif type.sort == "card":
        aliases = _card_aliases(state, type, code)
    if isinstance(written, str):
        return any(
            each.sort != "card" and game.labels.value(each, n).casefold() == written.casefold() for each, n in aliases
        )
    value = _evaluate(state, written)
    if written.type.sort == "piece" and type.sort == "word":
        return value < len(names := layout.pieces[written.type.of].identities) and names[value].name == code
    return (written.type.sort, value) in [(each.sort, n) for each, n in aliases]


def _card_aliases(state: State, type: ir.Type, code: int) -> list[tuple[ir.Type, int]]:
    layout, store = state.game.layout, state.game.layout.cards[type.of]
    place, height, face = state.game.labels.card_spot(type.of, code)
    pile = ir.Type(sort="pile", of=type.of)
    aliases = [(ir.SPACE, place) if place < layout.spare else (pile, place - layout.stride)]
    cards = zip(*(state.cells(field) for field in (store.place, store.height, store.face)), strict=True)
    for card, (here, high, shown) in enumerate(cards):
        if here == place and (shown == face if layout.is_unordered(place) else high == height):
            aliases += [
                (type, card),
                *((ir.WORD, word) for word in (store.kind.faces[shown].word, *store.kind.faces[shown].marks)),
            ]
            aliases += [(ir.NUMBER, number) for number in [store.kind.faces[shown].number] if number is not None]
    return aliases
