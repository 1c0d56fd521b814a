"""Rules that are short but too large once inlined are refused, with a line."""

import pytest

import rulesrun
from rulesrun.cli.output.messages import render_diagnostics
from support.games import game_of

HEAD = 'game "G"\nplayers 2\npieces pawn\ncounter c = 0\nboard:\n  grid 60 by 60\n'


def refusal(text):
    with pytest.raises(rulesrun.RulesError) as caught:
        game_of(HEAD + text)
    (diagnostic,) = caught.value.diagnostics
    assert diagnostic.at.line > 6
    return render_diagnostics([diagnostic], caught.value.sources)


def test_procedures_that_double_at_each_level():
    layers = "".join(f"to p{n}:\n  do p{n + 1}\n  do p{n + 1}\n" for n in range(30))
    assert "limit of 100,000 parts" in refusal(f"turn:\n  do p0\n{layers}to p30:\n  add 1 to c\n")


def test_words_that_double_at_each_level():
    layers = "".join(f"a space is w{n} if it is w{n + 1} or c > {n} and it is w{n + 1}\n" for n in range(30))
    assert "limit of 100,000 parts" in refusal(f"turn:\n  choose a w0 space\n{layers}a space is w30 if c is its row\n")


def test_descriptions_nested_too_deep_to_finish(snapshot):
    deep = "a space is odd if there is a space as one where there is a space as two where "
    deep += "one's row * two's row is c + the space's row\n"
    assert refusal(f"turn:\n  choose an odd space\n{deep}") == snapshot


def test_a_choice_of_too_many_combinations(snapshot):
    script = "turn:\n  choose:\n    a space as one\n    a space as two\n    a space as three\n"
    assert refusal(script) == snapshot


def test_numbers_too_far_apart(snapshot):
    nouns = "a stake is any of:\n  a number from 1 to 2\n  a number from 9000 to 9001\n"
    assert refusal(f"turn:\n  choose a stake\n{nouns}") == snapshot


@pytest.mark.parametrize("engine", ["reference", "native"])
def test_a_choice_is_counted_before_it_is_listed(engine):
    script = (
        "turn:\n  choose:\n    a space as one where its row <= {}\n    a space as two where its row is 1\n  you win\n"
    )
    game = game_of(HEAD + script.format(2))
    assert len(game.start().actions()) == 120 * 60
    assert rulesrun.simulate(game, 1, jobs=1, engine=engine).unfinished == 0
    with pytest.raises(rulesrun.RulesError, match="8:3: this choice has more than the limit of 100,000 options"):
        rulesrun.simulate(game_of(HEAD + script.format(28)), 1, jobs=1, engine=engine)
