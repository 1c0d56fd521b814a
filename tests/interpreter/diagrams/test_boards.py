"""What a picture of a board shows, read back from the SVG and held against the rules."""

import math

import pytest

import rulesrun
from rulesrun import RulesError, draw
from support.games import BUNDLED, ROOT, game_of, played, states
from support.pictures import SVG, Read, board_game

HIGHLIGHT = "#e6007e"


def space_named(picture, name):
    return next(space for space in picture.spaces if space.name == name)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_a_board_has_the_spaces_links_and_marks_of_its_rules(path):
    game = rulesrun.load(path)
    game = game.changed(max(game.rules.player_counts))
    rules, picture = game.rules, draw(game)
    read = Read(picture.svg)
    assert rules.title in read.words
    assert sorted(read.spaces) == list(range(len(rules.board.spaces)))
    for index, (space, drawn) in enumerate(zip(rules.board.spaces, picture.spaces, strict=True)):
        assert read.tooltip(index).split(":")[0] == space.name == drawn.name
        assert read.centre(index) == pytest.approx((drawn.x, drawn.y), abs=0.1)
        sides = rules.sides.words if rules.sides else ()  # These are drawn as corridors.
        marks = [rules.words[mark].replace("_", " ") for mark in space.marks if mark not in sides]
        if space.word is not None:  # Its name is written on it, perhaps in two lines.
            assert marks.pop(0) in " ".join(read.written_on(drawn))
        assert all(mark in read.texts for mark in marks)

    declared = {
        pair for route in rules.routes if not route.built_in for ways in route.ways for way in ways for pair in way
    }
    arrows = {pair: link for pair, link in read.links().items() if link.find(f"{SVG}polygon") is not None}
    named = {index for index, space in enumerate(rules.board.spaces) if space.word is not None}
    stacked = {(a, b) for a, b in declared if {a, b} <= named and picture.spaces[a].x == picture.spaces[b].x}
    assert set(arrows) == {(a, b) for a, b in declared - stacked if not rules.board.spaces[a].row}
    for pair, link in arrows.items():
        line = read.points(link.find(f"{SVG}path"))
        for space, end in zip(pair, (line[0], line[-1]), strict=True):
            assert math.dist(end, read.centre(space)) < picture.spaces[space].radius * 1.7

    # Fitted to a sheet of A4, no text is below 5 points.
    shrunk = min(1, 554 / read.width, 800 / read.height)
    assert min(float(text.get("font-size")) for text in read.root.iter(f"{SVG}text")) * shrunk >= 5


@pytest.mark.parametrize("name", ["snow_white", "forest"])
def test_the_pictures_in_the_readme_are_in_step_with_the_rules(name):
    kept = Read((ROOT / "docs" / "pictures" / f"{name}.svg").read_text(encoding="utf-8"))
    fresh = Read(draw(rulesrun.load(ROOT / "games" / f"{name}.rules", players=4)).svg)
    advice = f"run: rulesrun draw {name} --players 4 -o docs/pictures/{name}.svg"
    assert kept.summary() == fresh.summary(), advice
    assert all(math.dist(kept.centre(space), fresh.centre(space)) < 1 for space in fresh.spaces), advice


def test_colours_symbols_and_the_rules_that_marks_set_off():
    picture = draw(rulesrun.load("snow_white"))
    read = Read(picture.svg)
    assert [read.fills(index) for index in (1, 2, 9)] == [["#dc4a3d"], ["#f7d23e"], ["#3f7fd0"]]
    assert read.written_on(space_named(picture, "lane.5")) == ["🍎", "5"]
    for said in ("mirror Turn the mirror wheel", "apple Choose another player", "mine Turn the mine wheel"):
        assert said in read.words


def test_the_legend_follows_the_authors_words_to_spaces_and_jumps():
    words = Read(draw(rulesrun.load("snakes")).svg).words
    assert all(each in words for each in ("ladder That is the foot", "chute That is the mouth", "space 100 You win."))


def test_hints_reach_the_picture():
    hints = 'colour moat: "#123"\nlabel lane.1: "Go"\nsymbol moat: "M"\nnote moat: "Swim."\nshape lane.3: square'
    picture = draw(board_game("marks: moat\npath lane: plain moat plain", hints))
    read = Read(picture.svg)
    assert read.fills(1) == ["#112233"]
    assert [read.written_on(space) for space in picture.spaces] == [["1", "Go"], ["2", "M", "moat"], ["3"]]
    assert [read.spaces[n].find(f"{SVG}polygon") is not None for n in range(3)] == [False, False, True]
    assert "moat Swim." in read.words


def test_starting_pieces_are_shown_unless_the_board_is_blank():
    game = rulesrun.load("ludo")
    full, blank = draw(game), draw(game, blank=True, title=False, legend=False)
    assert Read(full.svg).written_on(space_named(full, "yards.1")) == ["R", "R", "R", "R", "yard"]
    assert Read(blank.svg).written_on(space_named(blank, "yards.1")) == ["yard"]
    assert game.title not in Read(blank.svg).texts


def test_a_pieces_counters_are_shown_on_it():
    game = rulesrun.loads(
        'game "G"\nplayers 1\npieces man x 3\ncounter king per man = no\nboard:\n    grid 2 by 2\n'
        "setup:\n    move a spare man to grid.(1, 1)\n    move a spare man to grid.(2, 2)\n"
        "    set (the man on grid.(2, 2))'s king to yes\nturn:\n    choose a space\n"
    )
    standing = {piece.space: piece.counters for piece in game.start().view().pieces}
    assert (standing[0], standing[3]) == ((("king", "no"),), (("king", "yes"),))
    assert [text for text in Read(draw(game.start()).svg).texts if "king" in text] == ["king"]


def test_an_empty_seat_keeps_its_way_home():
    two, four = (Read(draw(rulesrun.load("ludo", players=players)).svg) for players in (2, 4))
    assert sorted(two.links()) == sorted(four.links())


@pytest.mark.parametrize(("turn", "space"), [(None, 0), (0, 0), (1, 1), (4, 4), (99, 6)])
def test_a_position_is_exactly_between_turns_even_if_nobody_has_a_choice(turn, space):
    script = """\
pieces walker: Zed
setup:
    move Zed to lane.0
turn:
    move Zed to a space from Zed going forward by 1
rule end when a walker lands on lane.6:
    you win
"""
    picture = draw(board_game("path lane: 0 to 6\nroute forward: lane", more=script), turn=turn)
    read = Read(picture.svg)
    assert [each.name for each in picture.spaces if "Z" in read.written_on(each)] == [f"lane.{space}"]
    assert ("wins after 6 turns" in read.words) == (turn == 99)


def test_a_position_is_of_the_game_that_the_seed_plays():
    game = rulesrun.load("connect_four")
    state = next(each for each in states(game, seed=5) if each.turns == 7)
    picture = draw(game, turn=6, seed=5, bots="random")
    read = Read(picture.svg)
    discs = {piece.space: ["RY"[piece.owner - 1]] for piece in state.view().pieces if piece.space is not None}
    assert len(discs) == 6
    assert {n: texts for n, space in enumerate(picture.spaces) if (texts := read.written_on(space))} == discs


def test_a_seat_sees_its_own_cards_and_no_others():
    game = rulesrun.load("kuhn")
    dealt = {}
    for seed in range(1, 25):
        state = next(each for each in states(game, seed) if each.turns)
        dealt[tuple(card.face for seat in (1, 2) for card in state.view(seat).cards if card.face)] = state
    assert len(dealt) == 6
    assert len({draw(state).dot for state in dealt.values()}) == 1
    assert len({(mine, draw(state, seat=1).dot) for (mine, _), state in dealt.items()}) == 3
    assert len({draw(state, seat=1).dot for state in dealt.values()}) == 3


def test_facedown_tiles_give_nothing_away():
    game = rulesrun.load("forest")
    assert draw(game, seed=1).dot == draw(game, seed=2).dot


def test_heat_is_the_mean_landings_in_a_game():
    script = """\
pieces pawn
die coin: 1 to 2
setup:
    move the pawn to lane.0
turn:
    roll coin as pips
    move the pawn to a space from it going forward by pips
    if the pawn's number > 1:
        you win
"""
    picture = draw(board_game("path lane: 0 to 3\nroute forward: lane", more=script), heat=True, games=40_000)
    read = Read(picture.svg)
    # 1 needs a first throw of 1; 2 a first of 2, or two 1s; 3 a 1 and then a 2.
    assert [float(read.written_on(space)[1]) for space in picture.spaces] == pytest.approx(
        [0, 0.5, 0.75, 0.25], abs=0.015
    )
    darkness = [-sum(bytes.fromhex(read.fills(space)[0][1:])) for space in range(4)]
    assert darkness[0] < darkness[3] < darkness[1] < darkness[2]
    assert "40,000 games" in read.words and "Landings in a game" in read.texts


def test_a_users_own_bot_can_play_for_a_picture():
    def hasty(view):
        return view.actions[0]

    game = rulesrun.load("tic_tac_toe")
    assert draw(game, turn=3, bots=hasty).dot == draw(game, turn=3, bots=[hasty, hasty]).dot != draw(game, turn=0).dot
    assert "Bots: hasty." in Read(draw(rulesrun.load("snakes_48"), heat=True, games=2, bots=hasty).svg).words


@pytest.mark.parametrize("name", ["pig", "kalah"])
def test_heat_needs_landings(name):
    with pytest.raises(RulesError, match="nothing lands"):
        draw(rulesrun.load(name), heat=True)


def highlighted(picture):
    read = Read(picture.svg)
    rims = [each for each in read.root.iter() if each.get("stroke") == HIGHLIGHT and each.get("fill") == "none"]
    middles = [[(min(v) + max(v)) / 2 for v in zip(*read.points(rim), strict=True)] for rim in rims]
    return {space.name for space in picture.spaces if any(math.dist(at, (space.x, space.y)) < 0.5 for at in middles)}


def test_changed_links_are_highlighted():
    picture = draw(rulesrun.load("snakes_48"), changes=True)
    read = Read(picture.svg)
    assert [pair for pair, link in read.links().items() if link[0].get("stroke") == HIGHLIGHT] == [(48, 26)]
    assert "The chute route no longer leads from space 47 to space 26." in read.texts
    assert highlighted(picture) == {"track.47", "track.48"}


def test_changed_marks_and_rules_are_highlighted():
    variant = 'variant "V" of "snow_white"\nremove rule mountain_top\nchange board:\n    mark glade.2 with apple\n'
    picture = draw(game_of(variant), changes=True)
    assert highlighted(picture) == {"glade.2", "steps.7"}
    words = Read(picture.svg).words
    assert "Space 2 of the glade is now marked apple." in words
    assert "when a dwarf lands on the top space no longer applies." in words


def test_a_variant_that_changes_nothing_says_so():
    picture = draw(game_of('variant "V" of "snow_white"\nabout "The same."\n'), changes=True)
    assert "None that affect play." in Read(picture.svg).texts
    assert not highlighted(picture)


def test_a_game_without_a_board_shows_its_counters_dice_and_turn():
    assert {"score: 0", "d6", "Roll the die"} <= set(Read(draw(rulesrun.load("pig")).svg).texts)


def test_games_states_and_views_show_themselves_in_a_notebook():
    game = rulesrun.load("tic_tac_toe")
    end = played(game)
    assert len(Read(game._repr_svg_()).spaces) == 9
    assert f"over after {end.turns} turns" in Read(end._repr_svg_()).words
    assert "As Nought sees it" in Read(end.view(2)._repr_svg_()).words
