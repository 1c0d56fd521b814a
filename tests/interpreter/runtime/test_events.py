from typing import get_args

import pytest

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span
from rulesrun.interpreter.core.program import EventKind, EventSite
from rulesrun.interpreter.runtime import events as ev

PAWN, TILE = ir.Type(sort="piece", of="pawn"), ir.Type(sort="card", of="tile")
NUMBER, PLAYER, SPACE, TRUTH = ir.NUMBER, ir.PLAYER, ir.SPACE, ir.TRUTH
# A kind, its details after the actor, and the class and fields that they must decode to. Every site is named "n".
CASES = [
    ("turn", [], ev.TurnStarted, {}),
    ("miss", [], ev.TurnMissed, {}),
    ("roll", [(NUMBER, 5)], ev.Rolled, {"spinner": "n", "outcome": ((NUMBER, 5),), "ends_throw": False}),
    ("dial", [(NUMBER, 5)], ev.Dialled, {"wheel": "n", "picture": ((NUMBER, 5),)}),
    ("choose", [(PAWN, 5), (SPACE, 7)], ev.Chose, {"label": "n", "operands": ((PAWN, 5), (SPACE, 7))}),
    ("pick", [(TILE, 5)], ev.PickedAtRandom, {"operands": ((TILE, 5),)}),
    ("land", [(PAWN, 5), (SPACE, 7)], ev.PieceLanded, {"kind": "pawn", "piece": 5, "to": 7}),
    ("place", [(PAWN, 5), (SPACE, 7)], ev.PiecePlaced, {"kind": "pawn", "piece": 5, "to": 7}),
    ("give", [(PAWN, 5), (PLAYER, 2)], ev.PieceGiven, {"kind": "pawn", "piece": 5, "new_owner": 2}),
    ("become", [(PAWN, 5), (NUMBER, 2)], ev.PieceRenamed, {"kind": "pawn", "piece": 5, "new_name": 2}),
    ("swap", [(TILE, 5), (TILE, 7)], ev.Swapped, {"one": (TILE, 5), "other": (TILE, 7)}),
    ("pass", [(TILE, 5), (TILE, 7)], ev.CardMoved, {"kind": "tile", "card": 5, "card_after": 7}),
    ("shuffle", [], ev.Shuffled, {"kind": "n"}),
    ("show", [(TILE, 5), (NUMBER, 3)], ev.CardShown, {"kind": "tile", "card": 5, "audience": 3, "value": 0}),
    ("see", [(TILE, 5)], ev.CardShuffledIntoSight, {"kind": "tile", "card": 5}),
    ("flip", [(TILE, 5), (TRUTH, 0)], ev.CardFlipped, {"kind": "tile", "card": 5, "faceup": False}),
    ("count", [(NUMBER, 5), (NUMBER, 7)], ev.CounterChanged,
     {"counter": "n", "holder": None, "type": NUMBER, "old": 5, "new": 7}),
    ("count", [(SPACE, 0), (TRUTH, 0), (TRUTH, 1)], ev.CounterChanged,
     {"counter": "n", "holder": (SPACE, 0), "type": TRUTH, "old": 0, "new": 1}),
    ("next", [(PLAYER, 2)], ev.NextPlayerSet, {"player": 2}),
    ("owe", [(PLAYER, 2)], ev.MissedTurnOwed, {"player": 2}),
    ("out", [(PLAYER, 2)], ev.PlayerEliminated, {"player": 2}),
    ("reverse", [], ev.OrderReversed, {}),
    ("score", [(PLAYER, 2), (NUMBER, -4)], ev.Scored, {"player": 2, "amount": -4}),
    ("say", [(NUMBER, 5)], ev.Said, {"texts": ("a", "b"), "values": ((NUMBER, 5),)}),
    ("rule", [], ev.RuleFired, {"rule": "n"}),
    ("skip", [], ev.ChoiceSkipped, {"is_move": True}),
    ("line", [], ev.StatementStarted, {}),
    ("why", [(NUMBER, 0)], ev.SkipExplained, {"label": "n", "matches": 0}),
    ("why", [(TRUTH, 0)], ev.SkipExplained, {"label": "n", "matches": None}),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "details", "cls", "fields"), CASES, ids=[case[0] for case in CASES])
def test_details_decode_to_named_fields(kind, details, cls, fields):
    site = EventSite(kind, Span("f", 1, 1, 1, 2), "n", (PLAYER, *(type for type, _ in details)), ("a", "b"))
    event = ev.decode_event(site, [1, *(code for _, code in details)])
    assert type(event) is cls
    assert event._asdict() == {"site": site, "actor": 1, **fields}


def test_the_cases_cover_every_kind_and_every_class():
    assert {case[0] for case in CASES} == set(get_args(EventKind))
    assert {case[2] for case in CASES} == set(get_args(ev.Event))
