"""A mutated game either gets a located error, or loads and plays. It never crashes."""

from random import Random

import pytest

from rulesrun.dsl import bundled
from support.mutations import mutate_text, outcome


def outcomes(name, count):
    path = bundled.games()[name]
    whole = path.read_text(encoding="utf-8")
    for seed in range(count):
        random = Random(f"{name} {seed}")
        # Examples are half of some files, and most mutations are better spent on the rules.
        text = whole if seed % 4 == 0 else whole.partition("\nexample ")[0]
        for _ in range(random.choice([1, 1, 2])):
            text = mutate_text(text, random)
        try:
            yield outcome(text, str(path))
        except Exception as crash:
            crash.add_note(f"seed {seed} gave:\n{text}")
            raise


# Every mutant is loaded twice and checked, which takes long for a big game. These few use most of the language.
IN_CI = {
    *("snow_white", "connect_four", "pig", "kuhn", "forest_junior", "market"),
    *("blackjack", "farkle", "shut_the_box", "dots_and_boxes", "last_card", "snakes_48"),
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in IN_CI else pytest.mark.exhaustive) for name in bundled.games()]
)
def test_a_few_mutations_of_each_game(name):
    # About one mutant in eight still plays, so go on past the first few until one has.
    seen = set()
    for count, result in enumerate(outcomes(name, 150), 1):
        seen.add(result)
        if count >= 14 and "played" in seen:
            break
    assert seen == {"refused", "played"}


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled.games())
def test_many_mutations_of_each_game(name):
    assert set(outcomes(name, 400)) == {"refused", "played"}
