"""Every message about a line that cannot be read, as the author sees it."""

import pytest

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.syntax import line_examples
from rulesrun.dsl.syntax.parser import parse
from support.plain_only import plain_only  # noqa: F401


def script(*lines):
    return "turn:\n" + "".join(f"    {line}\n" for line in lines)


MISTAKES = {
    "open quote": 'game "Frogs',
    "single quotes": "game 'Frogs'",
    "no quotes": "game Frogs",
    "long word": f"kind {'k' * 101}: red",
    "large number": "limit 99999999999 turns",
    "digit first": "die 2d6: 1 to 6",
    "semicolon": "kind colour: red; blue",
    "square brackets": "kind colour: [red, blue]",
    "control character": "kind colour: red\x1b, blue",
    "wide colon": "kind colour： red",
    "slashes": "// a comment",
    "thousands": "limit 10,000 turns",
    "fraction": "option share = 0.5",
    "hyphen": "rule poison-apple when a turn ends:\n    you win",
    "misspelt declaration": "playres 2",
    "unknown declaration": "goal 100",
    "reserved name": "counter from = 0",
    "reserved word in a list": "kind answer: maybe, no",
    "missing comma": "kind colour: red blue",
    "missing equals": "counter coins per player 3",
    "list under its heading": "cards tile:\n    plain x 3",
    "no when": "rule leap:\n    you win",
    "unknown event": "rule leap when a frog jumps:\n    you win",
    "faulty replace": "replace wheel mirror",
    "statement at the margin": "you win",
    "set at the margin": "set your coins to 3",
    "board line at the margin": "mark lane.2 with red",
    "declaration in a script": script("you win", "counter coins = 0"),
    "stray row": "board:\n    | . . .",
    "row without a bar": "board:\n    grid:\n        . . .",
    "empty block": "turn:\nsetup:\n    you win",
    "stray indent": script("you win", "    you win"),
    "odd dedent": script("if yes:", "    you win", "  you win"),
    "tabs and spaces": "turn:\n    you win\n\tyou win",
    "missing colon": script("if pips is 6", "    you win"),
    "block on one line": script("if pips is 6: you win"),
    "misspelt statement": script("mvoe your frog to bank.3"),
    "misspelt later word": script("choose a space from your frog giong forward by pips"),
    "else": script("if yes:", "    you win", "else:", "    you win"),
    "equals": script("if pips = 6:", "    you win"),
    "double equals": script("if pips == 6:", "    you win"),
    "not equals": script("if pips != 6:", "    you win"),
    "stray otherwise": script("you win", "otherwise:", "    you win"),
    "doubled word": script("move the frog to to bank.3"),
    "cut short": script("move the frog to"),
    "no destination": script("move the frog"),
    "open bracket": script("let far be (1 + 2"),
    "unknown statement": script("jump the frog to bank.3"),
    "no verb": script("the frog"),
    "you lose": script("you lose"),
    "where in the middle": script("swap a card where it is red with the top card"),
    "as after where": script("if there is a frog where it is red as leader:", "    you win"),
    "as after the most": script("find the player with the most coins as leader"),
    "draw": script("draw a card from deck"),
    "put on": script("put the frog on the space"),
    "discard": script("discard the card"),
    "another verb": script("tickle the frog"),
    "while": script("while pot < 3:", "    add 1 to pot"),
    "for every": script("for every player:", "    add 1 to pot"),
    "at least": script("if pips is at least 3:", "    you win"),
    "you have": script("if you have 3 coins:", "    you win"),
    "nameless rule": "rule when a turn ends:\n    you win",
    "the turn ends": "rule last when the turn ends:\n    you win",
    "by a sum": script("choose a space from the frog going forward by pips + 1"),
    "from a pile": script("choose a card from your hand"),
    "move forward": script("move the frog 3 spaces forward"),
    "pick two": script("pick 2 cards in your hand at random"),
    "move two": script("move 2 blue frogs to bank.4"),
    "deal cards": script("deal 6 cards to each player"),
    "the highest": script("the player with the highest score wins"),
    "all your": script("if all your frogs are on bank.9:", "    you win"),
    "next to": script("choose a space next to the frog"),
    "remove a piece": script("remove victim"),
    "another turn": script("take another turn"),
    "an 8": script("if the card is an 8:", "    you win"),
    "from a sum": script("choose a number from bid + 1 to 9"),
    "cards per player": "cards disc: rose x 3, skull per player",
    "starting with": script("for each player starting with you:", "    you win"),
    "unless": script("unless pips is 6:", "    you win"),
    "if for where": "a step is a space from it going north by 1 if it is king",
    "either with two ors": "a step is a space from it going either left or right or up by 1",
    "deep brackets": script("let far be " + "(" * 500),
    "long sum": script("let far be " + "1 + " * 200 + "1"),
    "deep blocks": "turn:\n" + "".join(" " * depth + "repeat:\n" for depth in range(1, 30)),
    "long line": "kind k: " + "k, " * 10_001,
}


def faults_of(text):
    with pytest.raises(RulesError) as raised:
        parse(text, "mine.rules")
    return raised.value


@pytest.mark.parametrize("name", MISTAKES)
def test_one_mistake_gets_one_message(name, snapshot):
    fault = faults_of(MISTAKES[name])
    assert len(fault.diagnostics) == 1
    assert render_diagnostics(fault.diagnostics, fault.sources) == snapshot


def test_one_run_finds_mistakes_under_and_after_a_faulty_line():
    text = """\
playres 2
trun:
    roll d6 as
    if pips is 6
        mvoe the frog to bank.1
    otherwise:
        you lose
    you win
board:
    path bank 0 to 9
"""
    assert [each.at.line for each in faults_of(text).diagnostics] == [1, 2, 3, 4, 5, 7, 10]


def test_a_file_of_nonsense_gets_a_bounded_list():
    assert len(faults_of("what is this\n" * 5000).diagnostics) == 50


HEADINGS = ["", "board:", "turn:", "strategy s:\n in s:", 'example "e":', "strategy s:"]


@pytest.mark.parametrize(("heading", "block"), list(zip(HEADINGS, line_examples.BLOCKS, strict=True)))
def test_every_form_that_a_hint_shows_can_be_read(heading, block):
    for form in (form for examples in block[1].values() for form in examples):
        text = f"{heading}\n  {form}"
        if form.endswith(":"):
            assert [each.message for each in faults_of(text).diagnostics] == ["nothing is indented under this line"]
        else:
            assert len(parse(text)) == 1
