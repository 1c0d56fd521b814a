"""Each game that OpenSpiel also has is played on both, with the same mover, legal moves and result throughout."""

import random
import re
from collections import Counter

import pyspiel
import pytest

import rulesrun

EFFORT = pytest.mark.parametrize("effort", [1, pytest.param(15, marks=pytest.mark.slow)])


def pairs(name, players, options, theirs, games):
    ours, theirs = rulesrun.load(name, players, options), pyspiel.load_game(theirs)
    return [(ours.start(), theirs.new_initial_state(), random.Random(seed)) for seed in range(games)]


def assert_same_end(ours, theirs):
    assert ours.is_over and theirs.is_terminal()
    assert ours.payoffs == theirs.returns()


def numbered(state, number):
    """The action whose label has this as its last number: a throw, or a card."""
    (action,) = (each for each in state.actions() if re.findall(r"\d+", state.label(each))[-1] == str(number))
    return action


def owners(state):
    """The seat that holds each space of a grid, or 0."""
    cells = [0] * len(state.game.rules.board.spaces)
    for piece in state.view().pieces:
        if piece.space is not None:
            cells[piece.space] = piece.owner
    return tuple(cells)


def drawn(letters, rows=slice(None), upside_down=False):
    """Reads the same from OpenSpiel's picture, given its letters for an empty space and for each seat."""

    def read(state):
        lines = str(state).splitlines()[rows]
        return tuple(letters.index(x) for line in lines[:: -1 if upside_down else 1] for x in line if x in letters)

    return read


def breakthrough(state):
    # OpenSpiel's first player starts at the top, and its rows begin with their number.
    lines = [line[1:] for line in str(state).splitlines()[:-1]]
    return tuple(".bw".index(letter) for line in reversed(lines) for letter in line)


def our_seeds(state):
    return tuple(counter.value for counter in state.view().counters)


def their_seeds(state):
    north, stores, south = ([int(n) for n in re.findall(r"\d+", line)] for line in str(state).splitlines()[:3])
    return (*south, stores[1], *reversed(north), stores[0])


def sized(name, **options):
    theirs = ",".join(f"{'x_in_row' if option == 'line' else option}={value}" for option, value in options.items())
    return name, options, f"{name}({theirs})"


@pytest.mark.parametrize(
    "effort",
    [1, pytest.param(3, marks=pytest.mark.slow), pytest.param(15, marks=[pytest.mark.slow, pytest.mark.exhaustive])],
)
@pytest.mark.parametrize(
    "name, options, their_name, our_board, their_board, games",
    [
        ("tic_tac_toe", {}, "tic_tac_toe", owners, drawn(".xo"), 20),
        (*sized("connect_four"), owners, drawn(".xo"), 4),
        (*sized("connect_four", rows=4, columns=5, line=3), owners, drawn(".xo"), 8),
        (*sized("connect_four", rows=9, columns=15, line=5), owners, drawn(".xo"), 1),
        (*sized("breakthrough"), owners, breakthrough, 1),
        (*sized("breakthrough", rows=5, columns=4), owners, breakthrough, 6),
        (*sized("breakthrough", rows=3, columns=2), owners, breakthrough, 10),
        ("othello", {}, "othello", owners, drawn("-xo", slice(2, 10)), 3),
        ("kalah", {}, "mancala", our_seeds, their_seeds, 10),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_board_games(name, options, their_name, our_board, their_board, games, effort):
    for ours, theirs, luck in pairs(name, 2, options, their_name, games * effort):
        while not theirs.is_terminal():
            if theirs.action_to_string(theirs.legal_actions()[0]) == "pass":  # Ours skips a turn with no move.
                theirs.apply_action(theirs.legal_actions()[0])
                continue
            assert ours.seat == theirs.current_player() + 1
            our_moves = {our_board(state): state for state in map(ours.after, ours.actions())}
            their_moves = {their_board(state): state for state in map(theirs.child, theirs.legal_actions())}
            assert our_moves.keys() == their_moves.keys()
            assert len(ours.actions()) == len(theirs.legal_actions())
            board = luck.choice(sorted(our_moves))
            ours, theirs = our_moves[board], their_moves[board]
        assert_same_end(ours, theirs)


def ludo_steps(state, seat):
    """How far each of a seat's pawns has come from its own start; -1 is the yard."""
    start = 20 * (seat - 1) if state.game.players == 2 else 10 * (seat - 1)
    steps = Counter()
    for pawn in state.view().pieces:
        if pawn.owner == seat:
            step = (pawn.space - start) % 40 if pawn.space < 40 else 40 + pawn.space % 4 if pawn.space < 56 else -1
            steps[step] += pawn.copies
    return steps


def ludo_action(before, after, seat):
    """OpenSpiel's number for what a seat did: 0 passes, 1 brings a pawn in, and 2 + n moves the pawn on step n."""
    return sum(step + 2 for step in ludo_steps(before, seat) - ludo_steps(after, seat))


@EFFORT
@pytest.mark.parametrize("players", [2, 3, 4])
def test_ludo(players, effort):
    for ours, theirs, luck in pairs("ludo", players, {}, f"maedn(players={players})", effort):
        while not theirs.is_terminal():
            seat, pips = ours.view().turn, luck.randint(1, 6)
            thrown = ours.after(numbered(ours, pips))
            theirs.apply_action(pips - 1)
            assert seat == theirs.current_player() + 1
            # Our rules make a compulsory move, or none, without asking.
            afters = [thrown.after(action) for action in thrown.actions()] if thrown.seat else [thrown]
            moves = {ludo_action(ours, after, seat): after for after in afters}
            assert sorted(moves) == theirs.legal_actions()
            action = luck.choice(sorted(moves))
            ours = moves[action]
            theirs.apply_action(action)
        assert ours.winners == [seat for seat, payoff in enumerate(theirs.returns(), 1) if payoff > 0]


@EFFORT
def test_pig(effort):
    roll, hold = 0, 1
    for ours, theirs, luck in pairs("pig", 2, {"goal": 50}, "pig(winscore=50)", 10 * effort):
        while not ours.is_over:
            assert ours.view().turn == theirs.current_player() + 1
            if ours.seat:
                assert theirs.legal_actions() == [roll, hold]
                choice = luck.choice([roll, hold])
                ours = ours.after({ours.label(each): each for each in ours.actions()}[["roll", "hold"][choice]])
                if choice == hold:
                    theirs.apply_action(hold)
            else:  # OpenSpiel also lets you hold before the first roll.
                pips = luck.randint(1, 6)
                ours = ours.after(numbered(ours, pips))
                theirs.apply_action(roll)
                theirs.apply_action(pips - 1)
        assert theirs.legal_actions() == [hold]  # It makes you hold to claim the win.
        assert_same_end(ours, theirs.child(hold))


def test_every_game_of_kuhn_poker():
    passes = {"check": 0, "fold": 0, "bet": 1, "call": 1}

    def ends(ours, theirs):
        if ours.is_chance:
            return sum(ends(ours.after(action), theirs) for action in ours.actions())
        if theirs.is_chance_node():
            hands = sorted((card.owner, card.face) for card in ours.omniscient_view().cards if card.pile)
            for _, face in hands:
                theirs = theirs.child("JQK".index(face[0]))
        if theirs.is_terminal():
            assert_same_end(ours, theirs)
            return 1
        assert ours.seat == theirs.current_player() + 1
        moves = {passes[ours.label(action)]: ours.after(action) for action in ours.actions()}
        assert sorted(moves) == theirs.legal_actions()
        return sum(ends(after, theirs.child(action)) for action, after in moves.items())

    assert ends(rulesrun.load("kuhn").start(), pyspiel.load_game("kuhn_poker").new_initial_state()) == 30


@EFFORT
@pytest.mark.parametrize("players, ranks, games", [(2, 13, 2), (2, 3, 10), (3, 4, 10), (4, 5, 5)])
def test_goofspiel(players, ranks, games, effort):
    def play(state, legal, luck):
        assert sorted(numbered(state, action + 1) for action in legal) == state.actions()
        action = luck.choice(legal)
        return state.after(numbered(state, action + 1)), action

    their_name = f"goofspiel(players={players},num_cards={ranks})"
    for ours, theirs, luck in pairs("goofspiel", players, {"ranks": ranks}, their_name, games * effort):
        while not theirs.is_terminal():
            ours, prize = play(ours, theirs.legal_actions(), luck)
            theirs.apply_action(prize)
            bids = []
            for seat in range(players):
                assert ours.seat == seat + 1
                ours, bid = play(ours, theirs.legal_actions(seat), luck)
                bids.append(bid)
            theirs.apply_actions(bids)
        while not ours.is_over:  # OpenSpiel plays the last round unasked.
            (forced,) = ours.actions()
            ours = ours.after(forced)
        points = re.search("Points: (.*)", str(theirs))[1].split()
        assert [str(counter.value) for counter in ours.view().counters] == points
        assert ours.winners == [seat for seat, payoff in enumerate(theirs.returns(), 1) if payoff > 0]
        assert ours.is_drawn == (not any(theirs.returns()))
