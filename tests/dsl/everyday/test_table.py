"""The table of everyday wordings: the manual lists every row, and every row's example loads."""

import re

import pytest

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.everyday import rewriter
from rulesrun.dsl.syntax.everyday.table import ROWS, TABLE
from rulesrun.dsl.syntax.formatter import format_text
from support.games import ROOT

GAME = """game "Sample"
players 2 to 4: red, blue, green, yellow
option goal = 10
pieces pawn per player
pieces troll
cards token: Animal+2 x 9, plain+1 x 9
pile hand per player, seen by its owner
pile deck, in order
die d6: 1 to 6
counter coins per player = 0
counter lucky per player = no
board:
    marks: apple, pear
    path track: 0 to 20
    mark 5 with apple
    route forward: track
    route ladder: 4 -> 14
to reward(a player):
    say "good"
setup:
    move every pawn to track.0
turn:
    roll d6 as pips
    choose a pawn
"""
# These have several meanings in the sample game, or in any.
UNCLEAR = {
    "rule half when a pawn reaches 9:",
    "repeat up to 6 times:",
    "if you are in last place:",
    "rule rich when your coins > 9:",
    "the player in last place misses a turn",
    "the youngest player misses a turn",
}


def variant_with(row):
    line = row.example + "\n    do nothing" * row.example.endswith(":")
    indented = re.sub("(?m)^", "    ", line)
    if row.place == "board":
        return f"change board:\n{indented}"
    if row.place == "top" or line.startswith("rule "):
        return line
    if line.startswith("el"):
        return f"extend turn:\n    if yes:\n        do nothing\n{indented}"
    if "placing" in line:
        return f"shape ell:\n    | # #\nchange board:\n    grid 2 by 2\nextend turn:\n{indented}"
    if line == "draw 2 tokens":
        return f"to draw(a player, a number):\n    do nothing\nextend turn:\n{indented}"
    if "cube" in line:
        return f"dice cube x 3: 1 to 6\nextend turn:\n{indented}"
    if "that sort" in line:
        return f"kind sort: Animal, plain\nextend turn:\n    choose a sort\n{indented}"
    if "other pawn" in line:
        return f"rule hit when a pawn lands on another pawn:\n{indented}"
    if "their pawn" in line:
        return f"extend turn:\n    for each player:\n    {indented}"
    if "both dice" in line:
        return f"extend turn:\n    roll d6 as second\n{indented}"
    if "team" in line or line == "you win":
        return f"teams: red and green, blue and yellow\nextend turn:\n{indented}"
    return f"extend {'setup' if re.search('goes first|starts', line) else 'turn'}:\n{indented}"


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.example)
def test_each_example_is_rewritten_by_its_row_and_loads(row, monkeypatch):
    used, plain_text = [], rewriter.plain_text

    def recording(each, match, context, provisional):
        used.append(each)
        plain = plain_text(each, match, context, provisional)
        if plain is None or plain == match[0]:
            used.pop()
        return plain

    def load(text):
        RuleFile.from_chain([("game", GAME), ("variant", text)]).rules(3)

    monkeypatch.setattr(rewriter, "plain_text", recording)
    text = f'variant "V" of "game"\n{variant_with(row)}\n'
    if row.example in UNCLEAR:
        with pytest.raises(RulesError) as raised:
            load(text)
        first, second = raised.value.diagnostics[0].fixes
        load(first.apply(text))
        load(second.apply(text))
    elif "well" in row.example:  # A variant's new marks are declared by merging, so this needs a whole game.
        game = GAME.replace("    route forward", f"    {row.example}\n    route forward")
        RuleFile.from_text(f"{game}rule r when a pawn lands on a well space:\n    you win").rules()
    else:
        load(text)
    assert row in used
    assert row.example.replace(" ", "") in format_text(text).replace(" ", "")


def test_the_manual_lists_every_row_in_its_family():
    page = (ROOT / "docs" / "everyday.md").read_text(encoding="utf-8")
    sections = dict(section.split("\n", 1) for section in page.split("\n## ")[1:])
    listed = {title: re.findall(r"(?m)^\| `(.+?)` \|", body) for title, body in sections.items()}
    assert {title: rows for title, rows in listed.items() if rows} == {
        family: [row.example for row in rows] for family, rows in TABLE.items()
    }
