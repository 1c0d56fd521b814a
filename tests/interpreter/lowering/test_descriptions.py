"""The core's masks, shifts and tables answer as a naive reading of the IR does, on generated boards and positions."""

from random import Random

import pytest

import rulesrun
from rulesrun.dsl import ir
from support.games import states, take
from support.naive import Naive
from support.query_games import QueryGameGenerator


def naive_options(naive, operands, names):
    if not operands:
        return {()}
    first, *rest = operands
    return {
        (plain(thing), *more)
        for thing in naive.things(first.things, names)
        for more in naive_options(naive, rest, names | {first.local.id: thing})
    }


def plain(thing):
    return thing if isinstance(thing, int) else (thing.owner, thing.name, thing.space)


def core_options(state):
    return [tuple(operands_of(state, action)) for action in state.actions()]


def operands_of(state, action):
    layout = state.game.layout
    run, codes = state.game.labels.decode_action(action, chance=False)
    for (type, _, _), code in zip(run.operands, codes, strict=True):
        if type.sort != "piece":
            yield code
            continue
        places = layout.pieces[type.of].places
        piece, place = layout.decode_piece(
            type.of, code * layout.stride + state.cells(places)[code] if places else code
        )
        yield (
            layout.players if piece.owner is None else piece.owner,
            piece.name,
            place if place < layout.spare else None,
        )


@pytest.mark.parametrize("seed", [*range(12), *(pytest.param(n, marks=pytest.mark.slow) for n in range(12, 150))])
def test_the_core_agrees_with_the_naive_evaluator(seed):
    text, asked = QueryGameGenerator(Random(seed)).game(questions=25)
    game, answers = rulesrun.loads(text), []
    for position in range(3):
        start = next(state for state in states(game, position) if state.turns)
        naive = Naive(game.rules, start.omniscient_view())
        for offer in game.rules.turn[0].offers:
            (question,), after = offer.body, take(start, offer.label)
            if isinstance(question, ir.Choose):
                expected = naive_options(naive, question.offers[0].operands, {})
                found = core_options(after) if after.turns == start.turns else []
                assert (set(found), len(found)) == (expected, len(expected)), asked[offer.label]
            else:
                expected = naive.value(question.value, {})
                assert after.cells(game.layout.counters["answer"]) == [expected], asked[offer.label]
            answers.append(expected)
    assert sum(map(bool, answers)) > len(answers) / 6
