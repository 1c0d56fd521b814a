from rulesrun.interpreter.diagrams.paint.styles import Stylesheet
from support.games import game_of


def test_a_rule_about_a_path_leaves_the_pictures_of_its_marks():
    rules = game_of(
        'variant "Wet" of "snow_white"\nrule wet when a dwarf lands on a brook space:\n    you miss a turn\n'
    ).rules
    styles = Stylesheet(rules)
    plain, apple = (
        styles.of_space([each.name for each in rules.board.spaces].index(name)) for name in ("brook.1", "brook.2")
    )
    assert (plain.pictures, apple.pictures) == (("",), ("🍎", ""))
    assert apple.symbols[1:] == plain.symbols
