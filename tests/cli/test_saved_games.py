import json
import shlex
import unicodedata

import pytest

import rulesrun
from rulesrun.cli.output.saving import SaveFile, open_session
from rulesrun.interpreter.session.saved_games import SavedGameWriter, read_saved_game
from support.command import cli
from support.games import ROOT
from support.pond import POND
from support.tables import FAULTY, advance, answer, table_at

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def saved(tmp_path):
    assert cli("run", "tic_tac_toe", "--bots", "random", "--seed", 1, "--save", "game.json")[0] == 0
    return tmp_path / "game.json"


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    "game", ["forest_no_camping --set traps=3", "snow_white --players 3", "goofspiel --game 7", "pig --bots random"]
)
@pytest.mark.parametrize("seat", [[], ["--seat", 2]])
def test_replay_retells_what_run_told(game, seat):
    told = cli("run", *game.split(), *seat, "--seed", 5, "--save", "game.json")[1]
    assert cli("replay", "game.json", *seat) == (0, told.rpartition("To see this game again")[0], "")


@pytest.mark.parametrize("file_form", ["NFC", "NFD"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_game_opens_after_another_program_has_respelt_its_accents(tmp_path, form, file_form):
    name = unicodedata.normalize(file_form, "bäche.rules")
    (tmp_path / name).write_text(POND, encoding="utf-8")
    told = cli("run", name, "--seed", 1, "--save", "game.json")[1]
    text = json.dumps(json.loads((tmp_path / "game.json").read_text()), ensure_ascii=False)
    assert "würfel" in text
    (tmp_path / "game.json").write_text(unicodedata.normalize(form, text), encoding="utf-8")
    assert cli("replay", "game.json") == (0, told.rpartition("To see this game again")[0], "")
    (tmp_path / "game.json").write_text(text.replace("würfel", "wurfel"), encoding="utf-8")
    assert "does not match its checksum" in cli("replay", "game.json")[2]


def test_replay_has_the_json_of_run():
    ran = json.loads(cli("run", "kuhn", "--save", "game.json", "--json")[1])
    assert json.loads(cli("replay", "game.json", "--json")[1]) == ran | {"over": True, "undos": []}


@pytest.mark.parametrize("name", ["forest", "snow_white"])
def test_games_saved_by_the_first_release_still_open(name):
    result = json.loads(cli("replay", FIXTURES / f"{name}.json", "--json")[1])
    expected = json.loads((FIXTURES / "results.json").read_text())[name]
    assert {key: result[key] for key in expected} == expected
    assert result["over"]


def test_a_game_goes_on_after_its_rules_have_changed_or_gone(tmp_path):
    rules = tmp_path / "mine.rules"
    rules.write_text('variant "Mine" of "connect_four"\nset columns to 5\n')
    cli("play", rules, "--save", "game.json", typed="1\n")
    assert str(tmp_path) not in (tmp_path / "game.json").read_text()
    rules.write_text('variant "Other" of "pig"\n')
    _, out, err = cli("play", rules, "--resume", "game.json", typed="1\n")
    assert "Mine  turn 5" in out
    assert "rules that were saved with it" in err
    rules.unlink()
    assert "Mine  turn 5" in cli("play", "--resume", "game.json")[1]
    assert "not over. To go on: rulesrun play --resume game.json" in cli("replay", "game.json")[1]


@pytest.mark.parametrize("name", ["snow_white", "pig", "goofspiel"])
def test_a_game_resumed_in_the_middle_of_a_turn_goes_on_as_it_would_have(name):
    table = table_at(name, seed=3)
    advance(table)
    while table.state.turns < 3 or table.state.is_chance:
        answer(table, max)
    SaveFile(table, "game.json").save()
    again = open_session("game.json")
    for each in (table, again):
        while answer(each, max):
            pass
    assert again.state.history == table.state.history


def test_undos_are_kept_and_told():
    cli("play", "memory", "--seed", 1, "--save", "game.json", typed="1\nundo\n")
    assert "Player 1 took back a move in turn 1, after seeing what came of it." in cli("replay", "game.json")[1]
    assert len(open_session("game.json").state.view(1).taken) == 0


def test_a_file_cut_anywhere_is_refused():
    data = SavedGameWriter(table_at("pig")).to_bytes().rstrip()
    for length in range(0, len(data), 7):
        with pytest.raises(rulesrun.RulesError, match="cut short"):
            read_saved_game(data[:length], "game.json")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "saved by a newer rulesrun"),
        ({"version": "1"}, "no proper `version`"),
        ({"format": "other"}, "not a saved game"),
        ({"seed": 2}, "does not match its checksum"),
        ({"checksum": None, "seed": "2"}, "damaged at `seed`"),
        ({"checksum": None, "actions": [{"seat": 1}]}, "damaged at `actions.0.action`"),
        ({"checksum": None, "actions": [{"seat": 2, "action": 0, "label": "row 1 column 1"}]}, "is not possible"),
        ({"checksum": None, "actions": [{"seat": 1, "action": 0, "label": "row 9"}]}, "action 1, `row 9`"),
        ({"checksum": None, "seats": ["human"] * 3}, "do not agree"),
        ({"checksum": None, "undos": [{"seat": 3, "turn": 1, "peeked": True}]}, "do not agree"),
        ({"checksum": None, "players": 7}, "7"),
        ({"checksum": None, "options": {"size": 3}}, "size"),
        ({"checksum": None, "rules": "game"}, "tic_tac_toe.rules:1"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_error(saved, changes, message):
    edit(saved, **changes)
    before = saved.read_bytes()
    for command in (["replay", saved], ["play", "--resume", saved]):
        status, out, err = cli(*command)
        assert (status, out) == (1, "")
        assert message in err
    assert saved.read_bytes() == before


@pytest.mark.parametrize("data", [b"\xff\xfe\x00", b"[" * 100_000, b"[]", b'game "G"'], ids=lambda data: repr(data[:4]))
def test_other_files_are_not_saved_games(saved, data):
    saved.write_bytes(data)
    assert "not a saved game" in cli("replay", saved)[2]


def test_a_missing_file_or_a_folder_is_an_error():
    for path in ("nowhere.json", "."):
        status, _, err = cli("replay", path)
        assert status == 1
        assert "cannot be read" in err


def test_a_label_decides_if_actions_are_numbered_anew(saved):
    told = cli("replay", saved)[1]
    edit(saved, checksum=None, actions=[each | {"action": 0} for each in json.loads(saved.read_text())["actions"]])
    assert cli("replay", saved)[1] == told


def test_a_number_decides_if_actions_are_worded_anew(saved, monkeypatch):
    told = cli("replay", saved)[1]
    monkeypatch.setattr(rulesrun.State, "label", lambda state, action: f"move {action}")
    assert cli("replay", saved)[1] == told


@pytest.mark.parametrize("command", ["run", "play"])
def test_nothing_that_would_be_missed_is_saved_over(tmp_path, command):
    (tmp_path / "notes.txt").write_text("mine")
    cli("play", "tic_tac_toe", "--save", "played.json", typed="1\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in ("notes.txt", "played.json", "no/folder.json", ".", ""):
        assert cli(command, "pig", "--save", path)[:2] == (1, "")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_two_tables_on_one_file_both_keep_their_game(tmp_path):
    cli("play", "connect_four", "--save", "game.json", typed="1\n")
    files = [SaveFile.from_existing(open_session("game.json"), "game.json") for _ in range(2)]
    for file, chooser in zip(files, (min, max), strict=True):
        answer(file.session, chooser)
        file.save()
    assert [open_session(name).state.history for name in ("game.json", "game-2.json")] == [
        file.session.state.history for file in files
    ]


def test_a_save_that_fails_leaves_the_old_file_whole_and_the_game_goes_on(tmp_path, monkeypatch):
    cli("play", "connect_four", "--save", "game.json", typed="1\n")
    before = (tmp_path / "game.json").read_bytes()

    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.replace", full)
    out = cli("play", "--resume", "game.json", typed="1\n")[1]
    assert "turn 5" in out
    assert out.endswith("Not saved: the game cannot be saved here: No space left on device.\n")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_play_saves_in_the_data_folder_once_a_move_is_made(data_folder):
    cli("play", "connect_four", typed="quit\n")
    assert not list(data_folder().glob("*"))
    outs = [cli("play", "connect_four", typed="1\n")[1] for _ in range(2)]
    assert len(list(data_folder().iterdir())) == 2
    assert "turn 3" in cli(*shlex.split(outs[0].rpartition("To go on: rulesrun ")[2]))[1]


def test_a_fault_in_the_rules_shows_its_line_and_loses_no_move(tmp_path):
    (tmp_path / "g.rules").write_text(FAULTY)
    status, _, err = cli("play", "g.rules", "--save", "game.json", typed="rest\ndivide\n")
    assert status == 1
    assert "g.rules:10" in err
    assert open_session("game.json").state.turns == 2


@pytest.mark.parametrize(
    "arguments",
    ["play", "play pig --port 80", "play --resume x --seed 1", "replay x --web --json", "replay x --host h"],
)
def test_wrong_usage(arguments):
    assert cli(*arguments.split())[0] == 2
