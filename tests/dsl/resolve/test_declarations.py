"""The IR that declarations resolve to: seats, options, lists, spaces and routes."""

import pytest

from rulesrun.dsl.resolve.names import singular
from support.kit import kit, rules_of


def named(rules, words):
    return [rules.words[word] for word in words]


def ways(rules, name, seat=0):
    """A route's ways, each as a set of links between the spaces' names."""
    route = next(each for each in rules.routes if each.name == name)
    names = [space.name for space in rules.board.spaces]
    return [{f"{names[start]}>{names[end]}" for start, end in way} for way in route.ways[seat]]


def board(lines, players=None):
    text = 'game "B"\nplayers 2 to 3: red, blue, green\nboard:\n' + "".join(f"    {line}\n" for line in lines)
    return rules_of(text + "turn:\n    do nothing\n", players)


@pytest.mark.parametrize(
    "plural, noun",
    [("pawns", "pawn"), ("boxes", "box"), ("ponies", "pony"), ("dwarves", "dwarf"), ("knives", "knife"),
     ("men", "man"), ("horsemen", "horseman"), ("dice", "die"), ("geese", "goose"), ("sheep", "sheep")],
)  # fmt: skip
def test_plurals(plural, noun):
    assert singular(plural, {noun, "other"}) == noun


def test_a_name_that_looks_plural_is_itself_first():
    assert singular("steps", {"step", "steps"}) == "steps"


def test_names_ignore_capitals_and_show_as_first_declared():
    rules = rules_of(kit("move DOC to Lane.2\nadd 1 to your STRASSE", "counter Straße per player = 0"))
    assert "Doc" in rules.words and "DOC" not in rules.words
    assert rules.turn[1].target.counter == "Straße"


def test_colours_may_depend_on_the_count():
    text = 'game "G"\nplayers 2: red, green\nplayers 3 to 4: red, blue, green, yellow\nturn:\n    blue wins\n'
    two, three = rules_of(text), rules_of(text, 3)
    assert two.player_counts == (2, 3, 4)
    assert (named(two, two.colours), named(three, three.colours)) == (["red", "green"], ["red", "blue", "green"])
    nobody = 2
    assert [each.turn[0].winners.values[0].value for each in (two, three)] == [nobody, 1]


def test_options_may_be_given_as_typed():
    rules = rules_of(kit(), GOAL=" 7", gentle="Yes", pace="FAST")
    assert [(each.value, each.default) for each in rules.options] == [(7, 5), (True, False), ("fast", "slow")]


def test_sizes_use_options_players_and_the_authors_numbers():
    rules = rules_of(
        kit(more="a rank is (2 if gentle otherwise 3)\npieces ant x (rank * goal - the count of players)"), 3
    )
    assert rules.pieces[-1].copies == 12


def test_lists_multiply_out_and_merge_equal_faces():
    rules = rules_of(kit(more="cards tile: (each suit, wild x 2) with 1 to 2, 1+wild, each player, void x 0"))
    faces = {rules.words[face.word]: face.copies for face in rules.cards[-1].faces}
    assert faces == {
        "hearts 1": 1, "hearts 2": 1, "spades 1": 1, "spades 2": 1, "wild 1": 3, "wild 2": 2,
        "red": 1, "blue": 1, "void": 0,
    }  # fmt: skip


def test_a_die_adds_up_weights_and_a_wheel_keeps_its_order():
    rules = rules_of(kit(more="die odd: 1, 2 x 3, 1, -1, 9 x 0\nwheel clock: 1, 2 x 2, 1"))
    assert [(each.values, each.weight) for each in rules.spinners[-1].outcomes] == [((1,), 2), ((2,), 3), ((-1,), 1)]
    assert [each.values[0] for each in rules.wheels[-1].pictures] == [1, 2, 2, 1]


def test_listed_spaces_count_from_one_and_numbered_ones_by_their_numbers():
    spaces = board(["path a1: red+7  plain x 2", "path b1: -1 to 1"]).board.spaces
    assert [(each.name, each.number) for each in spaces] == [
        ("a1.1", 7), ("a1.2", None), ("a1.3", None), ("b1.(-1)", -1), ("b1.0", 0), ("b1.1", 1),
    ]  # fmt: skip


def test_a_picture_has_gaps_numbers_and_marks_of_absent_seats():
    rules = board(["marks: hat", "grid:", "    | _  G12", "    | h  .", "legend:", "    | G green", "    | h hat+red"])
    assert rules.board.areas[0].cells == (None, 0, 1, 2)
    assert [(each.name, named(rules, each.marks), each.number) for each in rules.board.spaces] == [
        ("grid.(1, 2)", ["green"], 12), ("grid.(2, 1)", ["hat", "red"], None), ("grid.(2, 2)", [], None),
    ]  # fmt: skip
    assert ways(rules, "north") == [{"grid.(2, 2)>grid.(1, 2)"}]
    assert ways(rules, "northeast") == [{"grid.(2, 1)>grid.(1, 2)"}]


def test_a_hex_has_six_neighbours_and_three_axes():
    rules = board(["hex 3 by 3"])
    neighbours = {link[12:] for way in ways(rules, "around") for link in way if link.startswith("grid.(2, 2)")}
    assert neighbours == {f"grid.{at}" for at in [(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)]}
    assert len(rules.board.axes) == 3
    assert not {"north", "orthogonally", "diagonally"} & {route.name for route in rules.routes}


def test_routes_fork_join_loop_and_run_backwards():
    rules = board([
        "path p: 1 to 3", "spaces q: plain x 2", "path r: 7 to 9",
        "route fork: p.1 -> (q | 2 -> 3) -> r.(9 to 8)", "route loop: r -> r",
    ])  # fmt: skip
    assert ways(rules, "fork") == [
        {"p.1>q.1", "p.1>q.2", "p.1>p.2", "p.2>p.3", "q.1>r.9", "q.2>r.9", "p.3>r.9", "r.9>r.8"}
    ]
    assert ways(rules, "loop") == [{"r.7>r.8", "r.8>r.9", "r.9>r.7"}]


def test_a_seats_own_route_replaces_the_common_one_and_an_absent_seats_is_ignored():
    lines = ["grid 2 by 1", "route go for blue: south", "route go: north", "route go for 3: north, south"]
    up, down = {"grid.(2, 1)>grid.(1, 1)"}, {"grid.(1, 1)>grid.(2, 1)"}
    assert [ways(board(lines), "go", seat) for seat in (0, 1)] == [[up], [down]]
    assert ways(board(lines, 3), "go", 2) == [up, down]


def test_marks_and_links_change_in_the_order_written():
    rules = board([
        "marks: goose, inn", "path p: 1 to 3", "route jump: 1 -> 3", "mark p with goose+inn", "unmark 1",
        "unmark 2 with inn", "mark 1 with red", "link jump: 2 -> 3", "unlink jump for blue: 1 -> 3",
    ])  # fmt: skip
    assert [named(rules, each.marks) for each in rules.board.spaces] == [["red"], ["goose"], ["goose", "inn"]]
    assert [ways(rules, "jump", seat) for seat in (0, 1)] == [[{"p.1>p.3", "p.2>p.3"}], [{"p.2>p.3"}]]


def test_a_wall_in_one_route_leaves_the_routes_it_was_made_from():
    rules = board(["grid 1 by 2", "route walk: east, west", "unlink walk: grid.(1, 1) -> grid.(1, 2)"])
    assert ways(rules, "walk") == ways(rules, "west")
    assert ways(rules, "east") == [{"grid.(1, 1)>grid.(1, 2)"}]


def test_the_largest_board_is_allowed():
    assert len(board(["grid 64 by 64"]).board.spaces) == 4096


def test_an_example_has_steps_only_under_its_own_settings():
    text = kit(more='example "plain":\n    expect yes\nexample "odd" with 3 players, goal = 2:\n    expect yes')

    def stepped(*players, **options):
        return [each.title for each in rules_of(text, *players, **options).examples if each.steps]

    assert (stepped(), stepped(3, goal=2), stepped(3), stepped(goal=2)) == (["plain"], ["odd"], [], [])
