"""What the public functions do with the wrong sort of argument."""

import pytest

import rulesrun


@pytest.mark.parametrize("name", ["simulate", "solve", "compare", "report", "draw", "to_pettingzoo", "to_openspiel"])
def test_a_name_in_place_of_a_game_is_told_to_load_it(name):
    with pytest.raises(TypeError, match=r"from `rulesrun.load`, not 'pig'"):
        getattr(rulesrun, name)("pig")


def test_sweep_and_compare_look_at_their_other_arguments():
    pig = rulesrun.load("pig")
    with pytest.raises(TypeError, match="not 'ludo'"):
        rulesrun.compare(pig, "ludo")
    with pytest.raises(TypeError, match="not 'pig'"):
        rulesrun.sweep("pig", {"goal": [1, 2]})
    with pytest.raises(TypeError, match="names with their values"):
        rulesrun.sweep(pig, "goal=1..3")


def test_a_report_is_never_saved_over_a_rule_file(tmp_path):
    path = tmp_path / "mine.rules"
    path.write_text('variant "Mine" of "pig"\nset goal to 2\n')
    game = rulesrun.load(path)
    with pytest.raises(ValueError, match=r"must end in \.html"):
        rulesrun.report(game, path)
    with pytest.raises(ValueError, match=r"must end in \.html"):
        rulesrun.report(game, games=10, search_games=0).save(path)
    assert path.read_text().startswith("variant")
