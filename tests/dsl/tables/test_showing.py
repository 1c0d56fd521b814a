"""What a table says of its cards and spaces reaches players: in stories, rulebooks, pictures and at the table."""

from rich.text import Text

import rulesrun
from rulesrun.cli.terminal.mats import mat_rows
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.diagrams.layout.board_layout import lay_out_board
from rulesrun.interpreter.rulebook.book import write_rulebook
from rulesrun.interpreter.rulebook.plain_text import as_text
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.scene import build_scene
from support.games import take
from support.tables import table_at

TOWN = """game "Town"
players 2
pieces pawn
cards ware:
    | name           copies  cost  draws  colour  rare  text
    | "Wheat Field"  2       1     0      blue    no    "Gain <b>one</b> coin."
    | "King's Mill"  1       4     2      red     yes   -
pile hand per player, seen by its owner
pile played
board:
    path ring:
        | name        copies  price  rent
        | Go          1       -      -
        | "Eel Lane"  1       60     2, 10
        | Luck        10      -      -
    route forward: ring -> ring
setup:
    move the pawn to the Go space
    move every ware to player.1's hand
turn:
    choose a ware in your hand
    move the ware to played
    choose a space from the pawn going forward by at most 2
    move the pawn to the space
"""


def test_a_story_has_a_card_s_name_and_numbers_and_a_space_s_name():
    state = take(rulesrun.loads(TOWN).start(), "King's Mill ware in Player 1's hand")
    assert [state.label(each) for each in state.actions()] == ["Eel Lane", "Luck 1"]
    story = " ".join(take(state, "Eel Lane").view().story())
    assert "the King's Mill ware (cost 4, draws 2)" in story and "to Eel Lane" in story


def test_the_rulebook_has_a_line_for_each_row():
    lines = [each.strip() for each in as_text(write_rulebook(rulesrun.loads(TOWN).rules), None).splitlines()]
    assert "- Wheat Field (2 copies): cost 1, blue. Gain <b>one</b> coin." in lines
    assert "- King's Mill: cost 4, draws 2, red, rare." in lines
    assert "- Eel Lane: price 60, rent 2/10." in lines


def test_a_variant_s_rulebook_has_only_the_rows_that_changed():
    variant = 'variant "V" of "t"\nset Eel_Lane\'s price to 70\nremove Kings_Mill from ware\n'
    source = RuleFile.from_chain([("t", TOWN), ("v", variant)])
    changes = write_rulebook(source.rules(), source.base.rules()).section("changes")
    assert [each.text for each in changes.passages] == [
        "You play without King's Mill.",
        "This has changed: Eel Lane: price 70, rent 2/10. It was: Eel Lane: price 60, rent 2/10.",
    ]


def test_a_picture_has_names_and_values_as_text_round_a_square():
    game = rulesrun.loads(TOWN)
    svg = rulesrun.draw(game.start().view(1)).svg
    assert all(f">{text}<" in svg for text in ("Go", "price 60", "cost 4", "draws 2")) and "<b>" not in svg
    spots = lay_out_board(game.rules).spots
    assert len({spot.x for spot in spots}) == len({spot.y for spot in spots}) == 4


def test_a_seat_is_shown_the_values_of_only_the_cards_that_it_sees(tmp_path):
    (tmp_path / "town.rules").write_text(TOWN)
    table = table_at(tmp_path / "town.rules", "human,human")
    styles = ComponentStyles(table.game)

    def shown(seat):
        scene = build_scene(styles, table.state, table.state.view(seat))
        return Text(" ").join(each for row in mat_rows(table, styles, scene, seat) for each in row).plain

    assert "King's Mill cost 4, draws 2, red, rare" in shown(1) and "cost" not in shown(2)
