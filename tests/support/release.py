"""What a release promises, as facts that can be written down and looked for again."""

import dataclasses
import inspect
import json
import zlib
from pathlib import Path

import click
from click.testing import CliRunner

import rulesrun
from rulesrun.cli.main import rulesrun as command
from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError
from support.games import ROOT, played

RELEASE = ROOT / "tests" / "release"
INTERFACE, PLAYED, RULES = RELEASE / "interface.txt", RELEASE / "played.json", RELEASE / "rules"
PENDING = RELEASE / "pending.txt"  # What has been added since the last release, and may still change.

# Between them these fill every list and leave no object null.
STALLING = """
game "Stalling"
players 2
limit 3 turns
option goal = 3 from 1 to 9
pieces runner: Ann, Bob
board:
    path track: 0 to 9
    route forward: track
setup:
    move every runner to track.0
turn:
    choose:
        a runner
        a space from the runner going forward by at most 2 where its number <= goal
    move the runner to the space
    choose a space where its number > 9
rule home when a runner lands on track.(goal) if Ann is on track.(goal) and Bob is on track.(goal):
    you score 1
    you win
strategy far:
    in turn:
        prefer a space with the most number
example "wrong":
    expect goal is 4
"""
ASKED = (
    "run game.rules --bots random --save saved.json",
    "replay saved.json",
    "check wrong.rules",
    "test game.rules",
    "games",
    "simulate game.rules --games 200 --seed 1",
    "solve game.rules",
    "compare variant.rules --games 200 --seed 1 --bots far,random --rotate",
    "sweep game.rules --vary goal=2..3 --target turns=4 --games 200 --seed 1",
    "balance game.rules --vary goal=2..4 --target turns=4 --precision 20 --seed 1",
    "report variant.rules --games 200 --search-games 0 --seed 1",
)
ATTRIBUTES = {
    "Game": "title players options strategies spaces start action_count changed base",
    "State": "is_over is_chance seat actions chances after label view key turns history game winners payoffs is_drawn "
    "unfinished",
    "View": "game seat turns turn deciding actions label is_over winners out pieces cards counters wheels names taken "
    "story",
    "Picture": "svg dot to_bytes save",
    "Batch": "game size seed action_count observation_shape observation_parts reset step",
    "BatchStep": "observation action_mask seat rewards terminated truncated",
}


def interface():
    """One line for each fact. It writes files in the current folder."""
    return {*_flags(), *_keys(), *_ir(), *_python()}


def _flags():
    for name in command.list_commands(click.Context(command)):
        yield f"command {name}"
        for each in command.get_command(click.Context(command), name).params:
            for spelling in each.opts if isinstance(each, click.Option) else ():
                yield f"flag {name} {spelling}"
                yield from (f"flag {name} {spelling} {choice}" for choice in getattr(each.type, "choices", ()))


def _keys():
    Path("game.rules").write_text(STALLING)
    Path("variant.rules").write_text('variant "Longer" of "game.rules"\nset goal to 4\n')
    Path("wrong.rules").write_text("nonsense\n")
    for line in ASKED:
        result = CliRunner().invoke(command, [*line.split(), "--json"], catch_exceptions=False)
        yield from _paths(f"json {line.split()[0]} ", json.loads(result.stdout))
    yield from _paths("saved ", json.loads(Path("saved.json").read_text()))


def _paths(path, value):
    if isinstance(value, list):
        for each in value:
            yield from _paths(path, each)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from (
                _paths(f"{path}.{key}", each)
                if key not in ("options", "vary", "targets", "figures", "landings", "percentiles")
                else ()
            )


def _ir():
    schema = type(rulesrun.load("pig").rules).model_json_schema(mode="serialization")
    for name, model in {"Rules": schema, **schema["$defs"]}.items():
        yield from (f"json show {name}.{key}" for key in model.get("properties", ()))


def _python():
    game = rulesrun.load("snow_white")
    state = played(game)
    view = state.view(1)
    yield from (f"python {name}" for name in rulesrun.__all__ if getattr(rulesrun, name))
    for name in rulesrun.__all__:
        yield from _arguments(name, getattr(rulesrun, name))
    samples = {"Game": game, "State": state, "View": view, "Picture": rulesrun.draw(game)}
    batch = rulesrun.to_batch(rulesrun.load("pig"), 1)
    samples |= {"Batch": batch, "BatchStep": batch.reset()}
    for owner, names in ATTRIBUTES.items():
        for name in filter(dir(samples[owner]).__contains__, names.split()):
            yield f"python {owner}.{name}"
            yield from _arguments(f"{owner}.{name}", getattr(type(samples[owner]), name, None))
    try:
        rulesrun.loads("nonsense")
    except RulesError as fault:
        diagnostic = fault.diagnostics[0]
    yield from (f"python Diagnostic.{each.name}" for each in dataclasses.fields(diagnostic))
    for each in (view.pieces[0], view.cards[0], rulesrun.load("pig").start().view().counters[0], diagnostic.at):
        yield from (f"python {type(each).__name__}.{name}" for name in each._fields)


def _arguments(name, function):
    parameters = inspect.signature(function).parameters.values() if inspect.isfunction(function) else ()
    for place, each in enumerate(each for each in parameters if each.name != "self"):
        where = "" if each.kind is each.KEYWORD_ONLY else f"{place}: "
        yield f"python {name}({where}{each.replace(annotation=each.empty)})"


def playthroughs(path):
    """How one game goes for the fewest and the most players, at random and with each strategy."""
    found = {}
    counts = rulesrun.load(path).rules.player_counts
    for players in sorted({min(counts), max(counts)}):
        game = rulesrun.load(path, players)
        for strategy, bot in [(None, "random"), *enumerate(game.strategies)]:
            end = played(game, seed=players, strategy=strategy)
            actions = f"{len(end.history)} actions, crc {zlib.crc32(str(end.history).encode()):08x}"
            found[f"{players} {bot}"] = f"{end.turns} turns, winners {end.winners}, payoffs {end.payoffs}, {actions}"
    return found


def declared_names(path):
    """Every name that a variant of a rule file could use or clash with, each with what it is a name of."""
    rules = rulesrun.load(path, max(rulesrun.load(path).rules.player_counts)).rules
    declarations = "options kinds routes pieces cards piles counters spinners wheels definitions procedures rules"
    names = {(sort, each.name) for sort in [*declarations.split(), "strategies"] for each in getattr(rules, sort)}
    names |= {("words", word) for word in rules.words}
    names |= {("areas", each.name) for each in rules.board.areas}
    names |= {("spaces", each.name) for each in rules.board.spaces}
    names |= {("examples", each.title) for each in rules.examples}
    scripts = {"setup": rules.setup, "turn": rules.turn} | {
        each.name: [each] for each in rules.procedures + rules.rules
    }
    for script, statements in scripts.items():
        nodes = (node for statement in statements for node in statement.walk())
        names |= {(f"locals of {script}", node.name) for node in nodes if isinstance(node, ir.Local)}
    return names
