"""Chess is played beside python-chess, with the same legal moves, positions and endings."""

import random
import re
from functools import cache

import chess
import pytest

import rulesrun
from support.engines import assert_same_positions
from support.games import take


@cache
def game():
    return rulesrun.load("chess")


def sequences(state, depth):
    return len(state.actions()) if depth == 1 else sum(sequences(state.after(x), depth - 1) for x in state.actions())


def moves_of(state):
    return {"".join(re.findall(r"\b[a-h][1-8]\b", state.label(action))): action for action in state.actions()}


def board_of(state):
    return {
        chess.square_mirror(man.space): chess.Piece(chess.PIECE_NAMES.index(man.name), man.owner == 1)
        for man in state.view().pieces
    }


def is_drawn(board):
    return board.is_stalemate() or board.is_insufficient_material() or board.is_fifty_moves() or board.is_repetition(3)


def play(choose):
    """Plays until `choose(board)` gives None or the game ends, and returns python-chess's board."""
    ours, board = game().start(), chess.Board()
    while not (board.is_checkmate() or is_drawn(board)):
        moves = moves_of(ours)
        assert ours.seat == (1 if board.turn else 2)
        assert sorted(moves) == sorted({each.uci()[:4] for each in board.legal_moves}), board.fen()
        if (move := choose(board)) is None:
            return board
        ours = ours.after(moves[move.uci()[:4]])
        if move.promotion:
            assert len(ours.actions()) == 4
            ours = take(ours, chess.piece_name(move.promotion))
        board.push(move)
        assert board_of(ours) == board.piece_map(), board.fen()
    assert ours.is_over, board.fen()
    assert ours.winners == ([2 if board.turn else 1] if board.is_checkmate() else [])
    assert ours.is_drawn != board.is_checkmate()
    return board


@pytest.mark.parametrize(
    ("depth", "count"), [(1, 20), (2, 400), (3, 8902), pytest.param(4, 197_281, marks=pytest.mark.slow)]
)
def test_the_counts_of_move_sequences(depth, count):
    assert sequences(game().start(), depth) == count


@pytest.mark.slow
@pytest.mark.exhaustive
def test_the_reference_machine_counts_the_same():
    machine = game().machine

    def count(position, depth):
        def following(index):
            state = machine.resume(position)
            machine.apply(state, state.legal_actions[index])
            return machine.state_vector(state)

        actions = len(machine.resume(position).legal_actions)
        return actions if depth == 1 else sum(count(following(n), depth - 1) for n in range(actions))

    assert count(machine.state_vector(machine.start()), 3) == 8902
    assert_same_positions(game().program, games=1)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 40))])
def test_random_games(seed):
    luck = random.Random(seed)

    def choose(board):
        moves = list(board.legal_moves)
        rare = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        return luck.choice(rare if rare and luck.random() < 0.5 else moves)

    play(choose)


@pytest.mark.parametrize(
    ("moves", "ending"),
    [
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O d6 d3 Be6 a3 Qd7 b3 O-O-O", None),
        ("e4 b6 g3 Ba6 Bg2 e6 Nf3 d6", None),  # The king may not cross f1.
        ("e4 a6 e5 d5 exd6", None),
        ("e4 e6 e5 Qh4 Ke2 Qh6 Kd3 a6 Kc4 Qh5 Kb3 a5 Ka4 b6 Kb5 d5", None),  # To take in passing would expose the king.
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "is_repetition"),
        ("e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1", "is_repetition"),  # No pawn could take in passing at the first time.
        ("Nf3 Nf6 Rg1 Ng8 Rh1 Nf6 Rg1 Ng8 Rh1 Nf6 Rg1", "is_repetition"),  # Castling was possible at the first time.
        ("e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7 Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6", "is_stalemate"),
    ],
)
def test_games_with_special_moves(moves, ending):
    left = moves.split()
    board = play(lambda board: board.parse_san(left.pop(0)) if left else None)
    assert not left
    assert getattr(board, ending)() if ending else not is_drawn(board)
