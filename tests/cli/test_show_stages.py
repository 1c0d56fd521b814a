"""`rulesrun show --stage` prints each stage of the compiler."""

import re

import pytest
from llvmlite import binding

from rulesrun.dsl.ir.line_breaking import LINE_WIDTH, call, lines_of, phrase
from rulesrun.dsl.ir.printer import format_rules
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.core.printer import format_program
from rulesrun.interpreter.runtime.game import Game
from support.command import cli
from support.games import BUNDLED, ROOT

STAGES = ["syntax", "ir", "core", "llvm"]
RACE = """\
game "Race"
players 2 to 3
option goal = 17 from 1 to 99
die d3: 1 to 3
counter steps per player = 0
turn:
    roll d3 as pips
    add pips to your steps
    say "{said}"
    if your steps >= goal:
        you win
"""


@pytest.fixture
def race(tmp_path):
    path = tmp_path / "race.rules"
    path.write_text(RACE.format(said="on we go"), encoding="utf-8")
    return path


def shown(*arguments):
    status, out, errors = cli("show", *arguments)
    assert (status, errors) == (0, "")
    return out


def lines(*arguments):
    return [line.strip() for line in shown(*arguments).splitlines()]


def test_the_syntax_stage_is_the_tree_with_the_options_set(race):
    assert "default: NUMBER 17" in lines(race, "--stage", "syntax")
    assert "default: NUMBER 23" in lines(race, "--stage", "syntax", "--set", "goal=23")


def test_the_ir_stage_has_a_line_for_each_statement(race):
    found = lines(race, "--stage", "ir", "--set", "goal=23")
    assert found[found.index("turn:") + 1 :] == [
        'Roll(spinner="d3", locals=[pips#0: number])  # race.rules:7',
        'Change(how="add", target=Count("steps", you), value=pips#0)  # race.rules:8',
        'Say(parts=["on we go"])  # race.rules:9',
        'If(condition=(Count("steps", you) >= 23<goal>))  # race.rules:10',
        "then:",
        "Finish(winners=Listed(values=[you]))  # race.rules:11",
    ]


def test_the_core_stage_quotes_the_line_that_code_comes_from(race):
    found = lines(race, "--stage", "core", "--players", "3", "--set", "goal=23")
    assert "steps[3]: int32 = [0 x 3]" in found
    assert '0..2: roll "d3" (number x 3)  # race.rules:7' in found
    assert found[found.index('stop for chance from "d3"') - 1] == "# race.rules:7  roll d3 as pips"
    assert found[found.index("winners = bit(seat)") - 1] == "# race.rules:11  you win"
    assert any(line.startswith("if not(steps[seat] < 23) goto block") for line in found)


def test_the_llvm_stage_is_a_module_that_llvm_accepts(race):
    text = shown(race, "--stage", "llvm", "--set", "goal=97")
    binding.parse_assembly(text).verify()
    assert re.search(r"icmp .*, 97$", text, re.MULTILINE)
    assert text != shown(race, "--stage", "llvm", "--set", "goal=97", "--players", "3")


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_prints_the_same_each_time(stage):
    assert shown("ur", "--stage", stage) == shown("ur", "--stage", stage)


@pytest.mark.parametrize("stage", STAGES)
def test_a_wrong_setting_is_refused_at_every_stage(race, stage):
    for setting in (["--players", "7"], ["--set", "gaol=3"]):
        assert cli("show", race, "--stage", stage, *setting) == cli("show", race, *setting)
        assert cli("show", race, *setting)[0] != 0


@pytest.mark.parametrize("arguments", [["--stage", "ir", "--json"], ["--stage", "assembly"]])
def test_a_senseless_request_is_a_usage_error(race, arguments):
    status, out, errors = cli("show", race, *arguments)
    assert (status, out) == (2, "")
    assert "--stage" in errors


def test_faulty_rules_have_a_tree_but_no_later_stage(race):
    race.write_text(race.read_text().replace("add pips", "add pops"))
    for stage in STAGES:
        status, out, errors = cli("show", race, "--stage", stage)
        assert status != 0 and "race.rules:8" in errors
        assert ("pops" in out) if stage == "syntax" else out == ""


@pytest.mark.parametrize("stage", ["syntax", "ir", "core"])
def test_users_text_cannot_command_the_terminal(tmp_path, stage):
    path = tmp_path / "race.rules"
    path.write_text(RACE.format(said="on\u202e we go").replace("as pips", "as pips  # \u2066"), encoding="utf-8")
    text = shown(path, "--stage", stage)
    assert "we go" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("path", [*BUNDLED, *sorted((ROOT / "tests/language").glob("*.rules"))], ids=lambda p: p.stem)
def test_every_game_prints_whole(path):
    source = RuleFile.open(path)
    game = Game(source)
    outline, core = format_rules(game.rules), format_program(game.program, source.sources)
    assert all(type(statement).__name__ in outline for statement in game.rules.turn)
    assert re.findall(r"^block (\d+):$", core, re.MULTILINE) == [str(n) for n in range(len(game.program.blocks))]
    used = set(re.findall(r"\b(?:table|links)\d+", core))
    assert used == set(re.findall(r"^  ((?:table|links)\d+) = ", core, re.MULTILINE))


def test_a_long_document_is_broken_into_lines_and_loses_nothing():
    doc = call("f", *(phrase(("", f"left{n}"), ("+", call("g", *map(str, range(10 * n))))) for n in range(9)))
    laid_out = list(lines_of(doc))
    assert len(laid_out) > 9 and max(map(len, laid_out)) <= LINE_WIDTH
    assert "".join("".join(laid_out).split()) == "".join(str(doc).split())
