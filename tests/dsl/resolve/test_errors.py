"""Every message of the resolver, as the author sees it."""

import pytest

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.resolve.collector import DiagnosticCollector
from rulesrun.dsl.resolve.errors import ErrorKind
from support.kit import kit, rules_of
from support.plain_only import plain_only  # noqa: F401


def bare(*lines, players="players 2"):
    return "\n".join(['game "Bare"', players, *lines, "turn:", "    do nothing", ""])


def picture(*rows, legend="| h apple"):
    return kit(board="grid wood:\n" + "".join(f"    | {row}\n" for row in rows) + f"legend:\n    {legend}\n")


def strategy(line, script="turn"):
    turn = 'choose one:\n    "hold":\n        do nothing\nchoose an apple space'
    return kit(turn, f"strategy wise:\n    in {script}:\n        {line}")


def example(*lines, head=""):
    return kit(more=f'example "e"{head}:\n' + "".join(f"    {line}\n" for line in lines))


DOUBLINGS = "a n0 is pot\n" + "".join(f"a n{n + 1} is n{n} + n{n}\n" for n in range(30))

CASES = {
    "MISSING turn": 'game "Bare"\nplayers 2\n',
    "MISSING players": bare(players=""),
    "MISSING cards": bare("pile deck"),
    "TWICE name": kit(more="counter Deck = 0"),
    "TWICE turn": kit(more="turn:\n    do nothing"),
    "TWICE adjective": kit(more="a pawn is home if yes\na pawn is home if no"),
    "TWICE route": kit(board="route forward: lane"),
    "REPEATED word": bare("kind shade: dark, light, Dark"),
    "REPEATED label": kit('choose one:\n    "a":\n        do nothing\n    "A":\n        do nothing'),
    "UNKNOWN name": kit("add gaol to pot"),
    "UNKNOWN noun": kit("choose a spce\nmove Doc to the space"),
    "UNKNOWN piece": kit("choose a piece"),
    "UNKNOWN mark": kit(board="path side: aple  aple"),
    "UNKNOWN route": kit("choose a space from Doc going foward"),
    "UNKNOWN path": kit("move Doc to lame.2"),
    "UNKNOWN die": kit("roll mirror as pips\nadd pips to pot"),
    "UNKNOWN procedure": kit("do shove"),
    "UNKNOWN seat": kit("player.4 wins"),
    "UNKNOWN seat of a route": kit(board="route back for gren: lane"),
    "UNKNOWN script": strategy('prefer "hold"', "trun"),
    "UNKNOWN option": (kit(), None, {"gaol": "3"}),
    "UNKNOWN audience": kit(more="pile heap, seen by all"),
    "UNKNOWN holder": kit(more="counter wear per crad = 0"),
    "UNKNOWN kind": kit(more="die suits: each siut"),
    "TOO_MANY players": bare(players="players 2 to 17"),
    "TOO_MANY spaces": kit(board="grid huge 2000000000 by 2000000000"),
    "TOO_MANY spaces of a path": kit(board="path long: 1 to 2000000000 x 2000000000"),
    "TOO_MANY pieces": bare("pieces ant x 2049 per player"),
    "TOO_MANY cards": bare("cards card: 1 to 513"),
    "TOO_MANY outcomes": bare("die big: 1 to 4000 with 1 to 4000"),
    "TOO_MANY links": kit(board="spaces sea: plain x 2000\nroute swim: sea -> sea"),
    "TOO_DEEP choices": kit("choose a space\n" * 200),
    "TOO_DEEP definitions": kit(more="".join(f"a n{n} is n{n + 1}\n" for n in range(80)) + "a n80 is 1"),
    "TOO_LONG": kit(more=DOUBLINGS),
    "CIRCULAR adjective": kit(more="a space is odd if it is even\na space is even if it is odd"),
    "CIRCULAR procedure": kit("do again", "to again:\n    do again"),
    "CIRCULAR route": kit(board="route back: forward\nlink forward: back"),
    "PLAYER_COUNT": (kit(), 5, {}),
    "NO_PLAYERS": bare(players="players 0 to 2"),
    "PLAYERS_OVERLAP": bare("players 2 to 3"),
    "FEW_COLOURS": bare(players="players 3: red, blue"),
    "BACKWARDS": bare("die d6: 6 to 1"),
    "OPTION_VALUE number": (kit(), None, {"goal": "10"}),
    "OPTION_VALUE truth for a number": (kit(), None, {"goal": True}),
    "OPTION_VALUE truth": (kit(), None, {"gentle": "maybe"}),
    "OPTION_VALUE word": (kit(), None, {"pace": 3}),
    "OPTION_VALUE default": bare("option goal = 0 from 1 to 9"),
    "OPTION_RANGE word": bare("option pace = slow"),
    "OPTION_RANGE truth": bare("option gentle = no from 1 to 2"),
    "NUMBER_RANGE": kit("add 2147483648 to pot"),
    "DIVIDED_BY_ZERO": kit(more="pieces ant x (10 / (goal - 5))"),
    "NOT_FIXED": kit(more="pieces ant x pot"),
    "TOO_SMALL": kit(more="pieces ant x (goal - 6)"),
    "TWO_NUMBERS": bare("cards domino: 1+2"),
    "NO_OUTCOMES": bare("die blank: 1 x 0"),
    "UNEVEN": bare("spinner arrow: 1, 2, bird"),
    "NO_COLOURS": bare("cards flag: each player"),
    "NO_OWNER": kit(more="pile heap, seen by its owner"),
    "COUNTER_TYPE": kit(more="counter home = deck"),
    "NO_SPACES": kit(board="path side: plain x 0"),
    "RAGGED": picture(". . .", ". ."),
    "NO_LEGEND": picture(". q", "q h"),
    "LEGEND_ROW": picture(". h", legend="| hat apple"),
    "OFF_BOARD": kit("move Doc to grid.(4, 1)"),
    "INDICES": kit("move Doc to grid.4"),
    "NUMBERED": kit(board="route jump: 3 -> 4"),
    "GRID_STRETCH": kit(board="route over: lane -> grid"),
    "ROUTE_STRETCH": kit(board="route over: lane -> north"),
    "SEAT_ROUTE": kit("choose a space from Doc going clockwise"),
    "NO_LINK": kit(board="unlink forward: lane.3 -> lane.2"),
    "LINK_END": kit(board="link lane - lane.1"),
    "SAME_ENDS": kit(board="link lane.1 - lane.1"),
    "NO_RIM": kit(board="link lane - outside"),
    "NOT_LINKS": kit("choose a space from Doc going diagonally along open links", board="grid wood 2 by 2"),
    "ONE_LINK": kit("choose a link from Doc going forward by 2"),
    "NOT_A_ROW": kit("shift Doc going around", board="grid wood 2 by 2"),
    "PIECE_AS_MARK": kit(board="mark lane.2 with pawn"),
    "WHICH_GRID": kit("choose a space where it is b1", board="grid left 2 by 2\ngrid right 2 by 2"),
    "NO_SQUARE": kit("choose a space where it is b30"),
    "NO_MARK": kit(board="unmark lane.2 with apple"),
    "WRONG_TYPE number": kit("add Doc to pot"),
    "WRONG_TYPE truth": kit("if pot:\n    add 1 to pot"),
    "WRONG_TYPE card": kit("shuffle every pawn"),
    "WRONG_TYPE give": kit("give a card to red"),
    "WRONG_TYPE deal": kit("deal 2 from deck to every player"),
    "WRONG_TYPE route": kit("choose a player from you going forward"),
    "WRONG_TYPE any of": kit(more="a target is any of:\n    a space\n    a pawn"),
    "NO_NOUN": kit(more="rule bite when a pawn lands on an apple:\n    you win"),
    "NO_ADJECTIVE slip": kit("choose an aple space"),
    "NO_ADJECTIVE empty": kit("choose an empty space"),
    "NO_ADJECTIVE mark": kit("choose a pawn where it is apple"),
    "NO_ADJECTIVE other": kit("choose a sleepy card"),
    "NO_ATTRIBUTE slip": kit("add 1 to your coin"),
    "NO_ATTRIBUTE owner": kit("choose a pawn\nadd 1 to its coins"),
    "NO_ATTRIBUTE shared": kit("add 1 to your pot"),
    "NO_ATTRIBUTE pile": kit("add the top card in deck's number to pot"),
    "WHOSE": kit("add 1 to coins"),
    "NO_IT": kit("add its number to pot"),
    "NO_REFERENT": kit("move Doc to the space"),
    "NO_OTHER": kit("choose an other pawn"),
    "SEVERAL": kit("move Doc to every apple space"),
    "UNLIKE": kit("if pot is you:\n    you win"),
    "UNOWNED": kit("choose a dwarf of yours"),
    "CANNOT_LIE": kit("move a token to your hand"),
    "STRAY_RELATION": kit("choose a space through apple"),
    "INCOMPLETE next": kit("choose a next apple space"),
    "INCOMPLETE number": kit("choose a number"),
    "INCOMPLETE die": kit("add d6 to pot"),
    "INCOMPLETE deal": kit("deal deck"),
    "INCOMPLETE end": kit("end the game"),
    "INCOMPLETE distance": kit("add the distance to pot"),
    "INCOMPLETE total": kit("choose a number from 1 to the total coins of every player"),
    "INCOMPLETE adjective": kit("choose a pawn where it is crowned or spare"),
    "NUMBER_OF": kit("if the number of cards in your hand > 2:\n    you win"),
    "WHICH_KIND": kit("move Doc to lane.1", "pieces statue: Doc, Grumpy"),
    "STRAY_ALIAS": kit("if gentle and there is an apple space as target:\n    move Doc to target"),
    "ONLY_IN strategy": kit("choose an untried space"),
    "ONLY_IN example": kit("if red is winning:\n    you win"),
    "NOT_SETTABLE": kit("roll d6 as pips\nadd 1 to goal"),
    "PART_COUNT": kit("roll d6 as first, second"),
    "WHICH_WHEEL": kit(more="wheel clock: 1 to 12\nto wind(a wheel):\n    dial the wheel as shown"),
    "ARGUMENTS": kit("do pay", "to pay(a player, a number as price):\n    add price to pot"),
    "OUTSIDE loop": kit("stop repeating"),
    "OUTSIDE rule": kit("end the rule"),
    "NOT_A_STATEMENT": kit("pot is goal"),
    "NOT_ORDERED": kit("move the top card in deck under your hand"),
    "NO_DECISION label": strategy('prefer "hodl"'),
    "NO_DECISION noun": strategy("prefer a spare pawn"),
    "NOT_A_COUNT": kit("move the top 2 cards in deck to your hand"),
    "HALF_A_TEST": kit("if pot is 1 or 2:\n    you win"),
    "STRAY_WORD each": kit("deal 1 from deck to each hand"),
    "NO_ADJECTIVE previous": kit("the previous player plays next"),
    "NO_ADJECTIVE adjacent": kit("choose an adjacent space"),
    "ITSELF": kit(more="a number is held if there is a card where its number is it"),
    "STRAY_WORD into": kit("shuffle bag into deck"),
    "STRAY_WORD in": kit("if there is a 1 in deck:\n    you win"),
    "STRAY_WORD back": kit("move Doc back to lane.1"),
    "STRAY_WORD after": kit("find the player after red"),
    "STRAY_WORD odd": kit("if pot is odd:\n    you win"),
    "STRAY_WORD board": kit("say the count of pawns on the board"),
    "INCOMPLETE count": kit("if 2 of your pawns are on apple spaces:\n    you win"),
    "NOT_A_SET": bare("cards card: 1 to 3", "a waste is the least total number left after taking melds from cards"),
    "STRAY_SET": bare("cards card: 1 to 3", "a pair is 2 cards", "a luck is the count of pairs"),
    "MIXED_SET": bare("cards card: 1 to 3", "a pair is any of:", "    2 cards", "    a card"),
    "SET_ATTRIBUTE": bare("cards card: 1 to 3", "a player's pair is 2 cards"),
    "WHICH_DICE": bare("dice cube x 2: 1 to 6", "setup:", "    roll a cube"),
    "HANDFUL": bare("dice cube x 2: 1 to 6", "setup:", "    roll cube as pips"),
    "NEEDS_GRID": bare("shape domino:", "    | # #"),
    "NO_SIDES": kit("rotate every token by 1"),
    "SIDES_TWICE": bare("cards tile: north+east", "cards road: north+south", "setup:", "    rotate every tile by 1"),
    "FACING_TAKEN": bare("cards tile: north+east", "counter facing = 0", "setup:", "    rotate every tile by 1"),
    "SHAPE_CELL": kit(more="shape domino:\n    | # x"),
    "SHAPELESS": kit("choose a placing of pot", "shape domino:\n    | # #"),
    "SEAT_MARK": kit(board="path home per player: plain  red"),
    "WORD_ARGUMENTS": kit("add double(1, 2) to pot", "a double(a number as n) is n * 2"),
    "STRAY_ARGUMENTS": kit("add goal(1) to pot"),
    "NOT_A_PARAMETER": kit(more="a double(every space) is 2"),
    "ALIKE_ACTIONS": kit("choose one:\n    a space:\n        do nothing\n    an apple space:\n        you win"),
    "LABELLED_PICK": kit('pick one at random:\n    "luck":\n        you win'),
    "LATE_GIVEN": example("expect yes", "given:", "    add 1 to pot"),
}


def error_of(case):
    text, players, options = case if isinstance(case, tuple) else (case, None, {})
    with pytest.raises(RulesError) as raised:
        rules_of(text, players, **options)
    return raised.value


@pytest.mark.parametrize("name", CASES)
def test_one_mistake_gets_one_message(name, snapshot, monkeypatch):
    kinds, report = [], DiagnosticCollector.report
    monkeypatch.setattr(
        DiagnosticCollector, "report", lambda self, error: (kinds.append(error.kind), report(self, error))
    )
    error = error_of(CASES[name])
    assert len(error.diagnostics) == 1, str(error)
    assert next(filter(None, kinds)) is ErrorKind[name.split()[0]]
    assert render_diagnostics(error.diagnostics, error.sources) == snapshot


def test_every_message_has_a_case():
    assert {name.split()[0] for name in CASES} == {kind.name for kind in ErrorKind}


def test_all_mistakes_are_reported_in_one_run_in_the_order_written():
    turn = """\
        if pto > 1:
            add 1 to your coin
        otherwise if gentel:
            move Dok to lane.1
        otherwise:
            stop repeating
        choose an aple space
        move Doc to the space
        roll d8 as pips
        add pips to pot
    """
    error = error_of(kit(turn, "pieces ant x goals\nrule r when an ant lands on a space:\n    add 1 to pots"))
    blamed = [each.message.split("`")[1] for each in error.diagnostics if "`" in each.message]
    assert blamed == ["pto", "coin", "gentel", "Dok", "aple", "d8", "goals", "pots"]
    assert len(error.diagnostics) == 9
