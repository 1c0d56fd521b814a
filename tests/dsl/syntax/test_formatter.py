"""One canonical layout, which keeps every comment and never changes what the rules say."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun.dsl import bundled
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.formatter import format_text
from rulesrun.dsl.syntax.parser import parse
from support.pond import POND
from support.trees import ir_without_spans, syntax_without_spans

MESSY = """\


  # About the game.
  Game   “Messy”   #title
  players 2 to 4 :red ,blue,,,



  cards card : King + 13 × 4 ,   # kings
   # and the rest
   ( 1 to 3 )with each suit
  option low= - 3 from -5 to 5
  # The board.
  Board :

  \tpath lane : start red + apple,blue X 3
  \tgrid :
  \t |_ Y5   R4
  \t |  G3 . 森
  \tlegend:
  \t |.   forest + hat
  \thex h:
  \t | a b
  \t | c d
  \troute r:lane.( 1 to 2 )->( a|b )→c
  \t# The last of the board.
  To Shove ( An Elf,a number as N ):
    IF the Elf 's coins>=N*-2 and
     N is not 3 :
         do Shove2 ( N , ( N+1 ) )
         # Inner.
    # Outer.
  # The end.

"""
MESSY = MESSY.replace("Elf 's", "Elf’s").replace("blue,,,", "blue,")

TIDY = """\
# About the game.
game "Messy"  #title
players 2 to 4: red, blue

cards card: King+13 x 4,  # kings
    # and the rest
    (1 to 3) with each suit
option low = -3 from -5 to 5

# The board.
board:
    path lane: start  red+apple, blue x 3
    grid:
        | _   Y5  R4
        | G3  .   森
    legend:
        | .  forest + hat
    hex h:
        | a b
        |  c d
    route r: lane.(1 to 2) -> (a | b) -> c
    # The last of the board.

to Shove(an Elf, a number as N):
    if the Elf's coins >= N * -2 and
            N is not 3:
        do Shove2(N, (N + 1))
        # Inner.
    # Outer.

# The end.
"""


def test_the_canonical_layout():
    assert format_text(MESSY) == TIDY
    assert format_text(TIDY) == TIDY


@pytest.mark.parametrize(("text", "tidy"), [("", ""), ("\n\n", ""), ("  # alone", "# alone\n")])
def test_files_with_no_rules(text, tidy):
    assert format_text(text) == tidy


def test_quotes_inside_a_text_survive():
    text = 'about «Say "when".»\n'
    assert format_text(text) == text


@pytest.mark.parametrize("name", bundled.games())
def test_bundled_games_are_formatted(name):
    text = bundled.games()[name].read_text(encoding="utf-8")
    assert format_text(text) == text


def test_aligning_a_picture_keeps_the_game():
    text = bundled.games()["forest"].read_text(encoding="utf-8")
    squeezed = re.sub(r"(?<=\S) {2,}", " ", text)
    assert squeezed != text
    assert ir_without_spans(RuleFile.from_text(format_text(squeezed)).rules()) == ir_without_spans(
        RuleFile.from_text(squeezed).rules()
    )


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.randoms(use_true_random=True), st.sampled_from([POND, TIDY]))
def test_any_layout_comes_to_rest_with_its_meaning_and_comments(random, text):
    step, rows = random.choice(["\t", " ", "      "]), []
    for row in text.splitlines():
        for _ in range(random.choice([0, 0, 1, 3])):
            rows.append(step * random.randrange(4) + random.choice(["", f"# note {len(rows)}"]))
        rows.append(row.replace("    ", step) + ("" if "|" in row else random.choice(["", " ", f" # {len(rows)}"])))
    messy = "\n".join(rows)
    tidy = format_text(messy)
    assert format_text(tidy) == tidy
    assert re.findall("#.*", tidy) == [comment.rstrip() for comment in re.findall("#.*", messy)]
    assert syntax_without_spans(parse(tidy)) == syntax_without_spans(parse(format_text(text)))
