"""The release's pickles keep opening, and new ones hold only rule text, settings and actions, under public names."""

import json
import pickle
import pickletools
import subprocess
import sys

import pytest

import rulesrun
from support.games import ROOT, played

KEPT = ROOT / "tests/fixtures/pickles"
EXPECTED = json.loads((KEPT / "expected.json").read_text(encoding="utf-8"))
BASE = """\
game "Halves"
players 2 to 3
option goal = 2 from 1 to 9
counter left = goal
die d6: 1 to 6
turn:
    roll d6 as pips
    subtract 1 from left
    say "there are", 6 / left, "halves"
"""
VARIANT = 'variant "More halves" of "base.rules"\nset goal to 3\n'


def kept(name):
    return pickle.loads((KEPT / f"{name}.pickle").read_bytes())


def in_new_process(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def facts(state):
    game, views = state.game, [state.view(seat) for seat in (None, 1, 2)]
    found = {
        "game": [game.title, game.players, game.options, game.base and game.base.title],
        "history": state.history,
        "actions": [state.label(action) for action in state.actions()],
        "views": [[view.pieces, view.cards, view.counters, view.taken] for view in views],
    }
    return json.loads(json.dumps(found))


@pytest.mark.parametrize("name", ["plain", "variant", "text", "bundled"])
def test_a_game_of_the_release_opens_and_plays_as_it_did(name):
    game = kept(name)
    assert type(game) is rulesrun.Game
    state = game.start()
    for action in EXPECTED[name]["history"]:
        state = state.after(action)
    assert facts(state) == EXPECTED[name]
    assert facts(pickle.loads(pickle.dumps(state))) == EXPECTED[name]


def test_a_state_and_a_view_of_the_release_open():
    state, view = kept("state"), kept("view")
    assert facts(state) == EXPECTED["state"]
    assert view == state.view(1)
    assert view.story() == state.view(1).story() != []


@pytest.mark.parametrize("name", ["simulation", "solution", "comparison", "sweep", "report"])
def test_a_result_of_the_release_opens(name):
    assert without_new_keys(kept(name).to_dict(), EXPECTED[name]) == EXPECTED[name]


def without_new_keys(found, old):
    """A result may have gained keys, at any depth."""
    if isinstance(found, dict) and isinstance(old, dict):
        return {key: without_new_keys(found[key], old[key]) for key in old}
    if isinstance(found, list) and isinstance(old, list):
        return [without_new_keys(*pair) for pair in zip(found, old, strict=True)]
    return found


def test_a_picture_of_the_release_opens():
    assert kept("picture").dot == EXPECTED["picture"]


@pytest.mark.parametrize("name", ["state", "solution"])
def test_a_pickle_of_the_release_opens_before_rulesrun_is_imported(name):
    code = "import pickle, sys; print(type(pickle.load(open(sys.argv[1], 'rb'))).__name__)"
    assert in_new_process(code, KEPT / f"{name}.pickle").strip() == name.title()


def test_a_module_that_never_was_is_still_missing():
    with pytest.raises(ModuleNotFoundError):
        __import__("rulesrun.interpreter.no_such_module")


def globals_named(data):
    """Up to protocol 3, an opcode spells out each class or function that a pickle names."""
    return {argument for opcode, argument, _ in pickletools.genops(data) if opcode.name == "GLOBAL"}


def test_new_pickles_name_only_public_classes():
    state = played(rulesrun.load("forest_small"), 1)
    assert globals_named(pickle.dumps(state.game, 3)) == {"rulesrun Game"}
    assert globals_named(pickle.dumps(state, 3)) == {"rulesrun Game", "rulesrun State"}
    assert globals_named(pickle.dumps(state.view(1), 3)) == {"rulesrun Game", "rulesrun View"}


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_view_comes_back_whole(protocol):
    view = played(rulesrun.load("kuhn"), 1).view(1)
    copy = pickle.loads(pickle.dumps(view, protocol))
    assert (copy, copy.story(), copy.cards[0].kind) == (view, view.story(), "card")


def test_a_new_pickle_opens_in_another_process_when_the_rule_files_are_gone(tmp_path):
    base, variant = tmp_path / "base.rules", tmp_path / "more.rules"
    base.write_text(BASE)
    variant.write_text(VARIANT)
    state = rulesrun.load(variant, 3, {"goal": 2}).start().after(4)
    (tmp_path / "state.pickle").write_bytes(pickle.dumps(state))
    base.unlink()
    variant.unlink()
    code = """if True:
        import json, pickle, sys
        state = pickle.load(open(sys.argv[1], "rb"))
        game, found = state.game, {"story": state.view().story()[0], "svg": state._repr_svg_()[:4]}
        for name, each in {"game": game, "base": game.base, "changed": game.changed(2, {"goal": 7})}.items():
            found[name] = [each.title, each.players, each.options]
        try:
            state.after(0)
        except Exception as fault:
            at = fault.diagnostics[0].at
            found["fault"] = [at.file, at.line, fault.sources[at.file]]
        print(json.dumps(found))
    """
    assert json.loads(in_new_process(code, tmp_path / "state.pickle")) == {
        "story": "1. Player 1 rolls 5 and lowers left to 1. There are 6 halves.",
        "svg": "<svg",
        "game": ["More halves", 3, {"goal": 2}],
        "base": ["Halves", 3, {"goal": 2}],
        "changed": ["More halves", 2, {"goal": 7}],
        "fault": [str(base), 9, BASE],
    }
