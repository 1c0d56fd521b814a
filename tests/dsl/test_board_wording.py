"""What people write first for a board game means what it says, or gets a message that leads to the right line."""

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from support.command import cli
from support.games import game_of

MEN = "pieces man per player: king, rook x 2"
TARGETS = "a man's target is a space from it going north by 1"


def text_of(*lines, board="grid 3 by 3", turn="choose a space", players="players 2: white, black"):
    def block(name, body):
        return [f"{name}:", *(f"    {line}" for line in body.split("\n"))]

    return "\n".join(['game "T"', players, *lines, *block("board", board), *block("turn", f"{turn}\nyou win"), ""])


def pictured(*legend, rows=("k . r", ". . .", "R K R")):
    return "\n".join(["grid:", *(f"    | {row}" for row in rows), "legend:", *(f"    | {row}" for row in legend)])


ARMIES = pictured("K white king", "R white rook", "k black king", "r black rook")


def pieces_in(game):
    spaces = game.rules.board.spaces
    placed = (each for each in game.start().view().pieces if each.space is not None)
    return sorted((spaces[each.space].name, each.owner, each.name or each.kind) for each in placed)


def options(choice, *lines):
    start = game_of(text_of(MEN, *lines, "drawing:\n    pattern grid: lettered", board=ARMIES, turn=choice)).start()
    return " ".join(sorted(map(start.label, start.actions())))


def refusal(text):
    with pytest.raises(RulesError) as raised:
        game_of(text)
    (found,) = raised.value.diagnostics
    return found


def checked(tmp_path, text):
    (path := tmp_path / "t.rules").write_text(text)
    return cli("check", path)[2]


def test_a_picture_places_pieces_and_leaves_no_marks():
    game = game_of(text_of(MEN, board=ARMIES))
    assert pieces_in(game) == [
        ("grid.(1, 1)", 2, "king"),
        ("grid.(1, 3)", 2, "rook"),
        ("grid.(3, 1)", 1, "rook"),
        ("grid.(3, 2)", 1, "king"),
        ("grid.(3, 3)", 1, "rook"),
    ]
    assert not any(space.marks for space in game.rules.board.spaces)


def test_a_pictured_piece_may_belong_to_the_owner_of_its_space_or_stay_away_with_its_seat():
    board = "marks: yard\n" + pictured("r red+yard+pawn", "b blue pawn", "g green pawn", rows=["r b g"])
    game = game_of(text_of("pieces pawn per player", board=board, players="players 2 to 3: red, blue, green"))
    assert pieces_in(game) == [("grid.(1, 1)", 1, "pawn"), ("grid.(1, 2)", 2, "pawn")]
    assert [len(space.marks) for space in game.rules.board.spaces] == [2, 0, 0]
    own = "grid wall per player:\n    | p .\nlegend:\n    | p pawn"
    assert pieces_in(game_of(text_of("pieces pawn per player", board=own))) == [
        ("black_wall.(1, 1)", 2, "pawn"),
        ("white_wall.(1, 1)", 1, "pawn"),
    ]


def test_a_mark_with_a_pieces_name_stays_a_mark_and_check_says_that_the_board_is_empty(tmp_path):
    text = text_of(MEN, board=f"marks: king, rook\n{ARMIES}", turn="choose a man on a space\notherwise:\n    you win")
    assert pieces_in(game_of(text)) == []
    said = checked(tmp_path, text)
    assert "nobody had anything to choose in 300 games" in said
    assert "no piece was ever put on the board" in said
    assert "nobody had" not in checked(tmp_path, text.replace("marks: king, rook", ""))


@pytest.mark.parametrize(
    ("row", "cells", "message"),
    [
        ("K white king", "K K", "the picture has 2 of this piece, and each player has only 1"),
        ("K king", "K .", "`king` does not say whose"),
        ("K white man", "K .", "`man` needs more to be said"),
    ],
)
def test_a_picture_that_cannot_be_set_up_is_refused(row, cells, message):
    assert refusal(text_of(MEN, board=pictured(row, rows=[cells]))).message == message


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("a space where it is a1 or it is c2", "a1 c2"),
        ("a space from b1 going north", "b2 b3"),
        ("a space in row 1", "a3 b3 c3"),
        ("an unoccupied space in column 2", "b2 b3"),
        ("a space where a rook in column 3 is on it", "c1 c3"),
        ("a space where it is in row 2", "a2 b2 c2"),
        ("a target of your rooks", "a2 c2"),
        ("a target of a man of yours", "a2 b2 c2"),
        ("a target of a man of an opponent", ""),
        ("a space where it is on a target of your king", "b2"),
        ("a space on a target of your king", "b2"),
        ("a space where your king is on a space from it going south by 2", "b3"),
    ],
)
def test_descriptions(choice, expected):
    assert options(f'choose {choice} or "z"', TARGETS).replace('"', "").replace("z", "").strip() == expected


def test_in_the_test_of_an_alternative_it_is_the_thing_being_defined():
    steps = """a man's step is any of:
    a space from it going north by 1 if it is a king
    a space from it going north by 2 if it is a rook"""
    assert options("choose a step of your king", steps) == "b2"
    assert options("choose a step of your rooks", steps) == "a3 c3"


def test_where_is_not_offered_for_an_if_about_the_thing_being_defined():
    found = refusal(text_of(MEN, f"{TARGETS} if it is a king"))
    assert "`any of:`" in found.hint
    assert not found.fixes


def test_the_authors_own_names_come_before_those_of_squares():
    text = text_of("counter a1 = 2", turn="choose a number from 1 to a1")
    assert len(game_of(text).start().actions()) == 2


def test_squares_have_their_names_on_the_board_and_in_hints_too():
    board = "marks: goal\ngrid 3 by 3\nmark a1, c3 with goal\nroute chute: b2 -> a3\nlink a1 - c1: ferry"
    rules = game_of(text_of('drawing:\n    label b1: "Gate"', board=board)).rules
    assert [n for n, space in enumerate(rules.board.spaces) if space.marks] == [2, 6]
    assert next(each.ways[0] for each in rules.routes if each.name == "chute") == (((4, 0),),)
    assert [each.ends for each in rules.board.links if each.marks] == [(6, 8)]
    assert [(each.target, each.value) for each in rules.drawing.hints] == [(7, "Gate")]


def test_a_pattern_may_list_several_and_be_for_every_seats_grid():
    text = text_of("drawing:\n    pattern sea: chequered, lettered", board="grid sea 2 by 2 per player")
    drawing = game_of(text).rules.drawing
    assert all(drawing.has_pattern(f"{x}_sea", y) for x in ("white", "black") for y in ("chequered", "lettered"))
    assert not drawing.unused


@pytest.mark.parametrize(
    ("written", "meant", "before", "after"),
    [
        ("a man of an opponent of black", "a man of (an opponent of black)", "black", "white"),
        ("a man on a space of yours", "a man on (a space of yours)", "white", "black"),
    ],
)
def test_an_of_that_seems_to_be_about_the_nearer_noun_gets_a_warning(tmp_path, written, meant, before, after):
    board = "marks: camp\n" + pictured("K black camp white king", "k white camp black king", rows=["K k"])

    def text(description):
        return text_of(MEN, board=board, turn=f"find {description} where it is a king\nthe man's owner wins")

    def winner(description):
        return ("white", "black")[rulesrun.loads(text(description)).start().winners[0] - 1]

    assert (winner(written), winner(meant)) == (before, after)
    said = checked(tmp_path, text(written))
    assert "is about the man here" in said
    assert f"find {meant} where" in said
    assert "is about the man" not in checked(tmp_path, text(meant))


def test_an_of_that_can_only_be_about_the_first_noun_gets_no_warning(tmp_path):
    assert "warning" not in checked(tmp_path, text_of(MEN, board=ARMIES, turn="choose a man on a space of yours"))


def test_a_draw_can_give_its_reason(tmp_path):
    (path := tmp_path / "t.rules").write_text(text_of(turn='the game is drawn, because "it is stalemate"'))
    assert "drawn after 1 turn, because it is stalemate." in cli("run", path, "--bots", "random")[1]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("pieces ship per player, seen by its owner", "counter … per space"),
        (f"{MEN}\na man is sunk if every space of it has a king", "there is a"),
        ("a run is a line of unoccupied spaces", "placing"),
        (f"{MEN}\na space is royal if its name is king", "it has `number`"),
        (f"{MEN}\npieces peg: hit x 2\na man is sunk if its hit is spare", "it has `space`"),
    ],
)
def test_the_hint_fits_the_mistake(line, hint):
    found = refusal(text_of(line))
    assert hint in found.hint
    assert not found.fixes
