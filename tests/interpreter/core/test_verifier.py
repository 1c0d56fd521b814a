"""The verifier accepts every program that the project can make, and rejects each kind of broken one."""

import itertools
import random
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings

import rulesrun
from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError, Span
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.core import algebra as al
from rulesrun.interpreter.core import sets
from rulesrun.interpreter.core.evaluator import BINARY, FaultError
from rulesrun.interpreter.core.expressions import (
    Checked,
    Const,
    Distance,
    Fault,
    Field,
    Links,
    Load,
    Lookup,
    Op,
    Walk,
)
from rulesrun.interpreter.core.interval_analysis import operation_bounds
from rulesrun.interpreter.core.program import (
    ActionGroup,
    ActionRange,
    Block,
    Branch,
    Emit,
    EventDetail,
    EventSite,
    GameOver,
    Jump,
    Program,
    Stop,
    Store,
)
from rulesrun.interpreter.core.verifier import VerificationError, verify
from rulesrun.interpreter.lowering import builder, lower_without_passes
from rulesrun.interpreter.lowering.passes import PASSES, fuse_levels, run_passes
from support import generated, random_programs
from support.games import BUNDLED, ROOT, states

FILES = [*BUNDLED, *sorted((ROOT / "tests" / "language").rglob("*.rules"))]
GENERATED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
AT = Span("broken", 1, 1, 1, 2)
FAULT = Fault(AT, "out of range", "")


def with_fused_levels(program):
    blocks = [
        Block(block.statements, fuse_levels(block.exit, 64)) if isinstance(block.exit, Stop) else block
        for block in program.blocks
    ]
    return replace(program, blocks=tuple(blocks))


def verify_before_and_after_passes(program):
    verify(program)
    verify(program := run_passes(program))
    if (fused := with_fused_levels(program)) != program:
        verify(fused)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_rule_file_with_the_fewest_and_the_most_players(path):
    source = RuleFile.open(path)
    for players in {source.player_counts[0], source.player_counts[-1]}:
        verify_before_and_after_passes(lower_without_passes(source.rules(players)).program)


@pytest.mark.parametrize("name", ["snow_white", "forest"])
def test_a_traced_game_after_each_pass(name):
    program = lower_without_passes(RuleFile.open(name).rules(), trace=True).program
    for rewrite in PASSES:
        verify(program := rewrite(program))


@settings(GENERATED, max_examples=15)
@given(generated.games())
def test_generated_rule_files(text):
    verify_before_and_after_passes(lower_without_passes(RuleFile.from_text(text).rules()).program)


@pytest.mark.slow
@pytest.mark.exhaustive
@settings(GENERATED, max_examples=300)
@given(generated.games())
def test_many_generated_rule_files(text):
    verify_before_and_after_passes(lower_without_passes(RuleFile.from_text(text).rules()).program)


@pytest.mark.parametrize("seed", [*range(10), *(pytest.param(n, marks=pytest.mark.slow) for n in range(10, 300))])
def test_generated_core_programs(seed):
    width = [5, 9, 30, 42, 64, 65, 121, 128, 129, 200][seed % 10]
    verify_before_and_after_passes(
        random_programs.ProgramGenerator(random.Random(seed), width, faults=seed % 3 == 0).program()
    )


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_clamping_a_store_never_changes_its_value(path, monkeypatch):
    """The verifier takes a clamp as proof, so here each is a range check instead, which no game may fail."""
    monkeypatch.setattr(builder, "clamp_to_field", lambda value, field: al.checked(value, field.low, field.high, FAULT))
    try:
        list(itertools.islice(states(rulesrun.load(path)), 150))
    except (RulesError, FaultError) as fault:  # Some files of the language's tests fault on purpose.
        assert FAULT.message not in str(fault)


@pytest.mark.parametrize("engine", ["reference", "native"])
@pytest.mark.parametrize("statement", ["add 1 to the pawn's space's seeds", "move the pawn to the pawn's space"])
def test_a_range_check_that_nothing_can_pass_always_faults(statement, engine):
    """With no board, the range of the spaces is empty."""
    game = rulesrun.loads(f'game "G"\nplayers 2\npieces pawn\ncounter seeds per space = 0\nturn:\n  {statement}\n')
    verify(game.program)
    with pytest.raises(RulesError, match="this needs a space, but the thing is not on the board"):
        rulesrun.simulate(game, 1, jobs=1, engine=engine)


@pytest.mark.parametrize("name", sorted(BINARY.keys() - {"has"}))
def test_interval_arithmetic_contains_every_result(name):
    ends = range(0 if name in ("shl", "shr", "and", "or", "minus") else -4, 5)
    for a, b in itertools.product(itertools.combinations_with_replacement(ends, 2), repeat=2):
        low, high = operation_bounds(Op(name, (al.var(*a), al.var(*b))))
        results = [BINARY[name](x, y) for x in range(a[0], a[1] + 1) for y in range(b[0], b[1] + 1)]
        assert low <= min(results) and max(results) <= high


SEAT, DRAWN, WINNERS = Field("seat", (0,), 0, 0, 1), Field("drawn", (0,), 0, 0, 1), Field("winners", (0,), 2)
DIGIT, ROW, SPACES = Field("digit", (0,), 0, 0, 9), Field("row", (0,) * 3, 0, 0, 9), Field("spaces", (0,), 4)
WIDE, LOCAL = Field("wide", (0,), 0, -(2**63), 2**63 - 1), Field("local", (0,), 0, 1, 6)
digit, spaces, member, total = al.load(DIGIT), al.load(SPACES), al.var(0, 3), al.var(0, 11)
LINE = Links(4, ((0, 1), (1, 2)))
GROUP = ActionGroup(al.ONE, ((member, spaces),), member, al.ONE, ((DIGIT, member),), 1, ((al.UNTRIED,),))
STOP = Stop(AT, al.load(SEAT), None, (GROUP,), 2)
ACTIONS = ActionRange(AT, "choose", "", 0, 4, ())
SOUND = Program(
    2, 10, (SEAT, DRAWN, WINNERS, DIGIT, ROW, SPACES, WIDE, LOCAL), frozenset([LOCAL]), (),
    (Block([Store(LOCAL, al.ZERO, al.ONE)], STOP), Block([], GameOver()), Block([], GameOver())),
    (EventSite("turn", AT, "", (ir.PLAYER,)),), ("die",), ("keen",), (ACTIONS,), (ACTIONS,), SEAT, WINNERS, DRAWN, None,
)  # fmt: skip


def with_block(number, *statements, exit=None):
    blocks = list(SOUND.blocks)
    blocks[number] = Block([*blocks[number].statements, *statements], exit or blocks[number].exit)
    return replace(SOUND, blocks=tuple(blocks))


def storing(value, field=None, index=al.ZERO):
    return with_block(1, Store(field or (SPACES if value.width else WIDE), index, value))


def with_stop(**changes):
    return with_block(0, exit=replace(STOP, **changes))


def with_group(**changes):
    return with_stop(groups=(replace(GROUP, **changes),))


def walk(links=LINE, which=al.ZERO, least=al.ONE):
    return al.with_summaries(Walk((links,), which, spaces, spaces, least, None, width=4))


def operation(name, *operands, **claims):
    return al.with_summaries(Op(name, operands, **claims))


BROKEN = [
    (storing(al.with_summaries(Load(ROW, digit, high=9))), "the index into `row` may be 0..9, outside 0..2"),
    (storing(al.with_summaries(Load(ROW, al.num(-1), high=9))), "the index into `row` may be -1..-1"),
    (storing(al.ONE, ROW, digit), "the index into `row` may be 0..9"),
    (storing(al.with_summaries(Lookup((1, 2), digit, high=2))), "the index into a table may be 0..9, outside 0..1"),
    (storing(al.with_summaries(Lookup((1, 7), al.load(SEAT), high=2))), "a table's entry may be 1..7, outside 0..2"),
    (storing(al.add(digit, al.ONE), DIGIT), "the value stored in `digit` may be 1..10, outside 0..9"),
    (storing(al.full_set(5)), "the value stored in `spaces` has width 5, not 4"),
    (storing(al.const_set(16, 4)), "a constant may be 16..16, outside 0..15"),
    (storing(Const(3, low=0, high=2)), "a constant may be 3..3"),
    (storing(al.with_summaries(Load(DIGIT, al.ZERO, high=2))), "a load of `digit` may be 0..9, outside 0..2"),
    (storing(operation("add", digit, digit, high=9)), "the result of `add` may be 0..18, outside 0..9"),
    (storing(operation("count", spaces, high=3)), "the result of `count` may be 0..4"),
    (storing(al.add(al.load(WIDE), al.ONE)), "a number may be"),
    (storing(operation("shl", al.ONE, al.sub(digit, al.ONE), high=256)), "an operand of `shl` may be -1..8"),
    (storing(operation("shl", al.ONE, al.mul(digit, digit), high=2**62)), "the result of `shl` may be"),
    (storing(operation("not", digit, high=1)), "an operand of `not` may be 0..9"),
    (storing(operation("or", spaces, al.full_set(5), width=4)), r"`or` cannot take widths \[4, 5\]"),
    (storing(al.cond(digit, al.num(2), al.num(3))), "a condition may be 0..9"),
    (storing(replace(al.cond(al.load(SEAT), digit, al.ZERO), high=1)), "an arm of a conditional may be 0..9"),
    (storing(al.let(member, digit, al.add(member, member))), "a let's value may be 0..9, outside 0..3"),
    (storing(al.let(member, al.ONE, al.add(member, replace(member, high=1)))), "misstates its free variables"),
    (storing(member), "a variable is unbound"),
    (storing(al.UNTRIED), "a variable is unbound"),
    (storing(sets.hoisted_fold(spaces, al.ZERO, member, total, al.add(total, member))), "a fold's total may be 0..12"),
    (storing(sets.hoisted_fold(spaces, al.ONE, member, total, al.mul(total, member))), "a fold's total may be 0..33"),
    (
        storing(sets.hoisted_fold(al.full_set(5), al.ZERO, member, total, member)),
        "a set's member may be 0..4, outside 0..3",
    ),
    (storing(al.with_summaries(Checked(digit, FAULT, low=0, high=-1))), "the bounds 0..-1 are empty"),
    (storing(walk(which=al.load(SEAT))), "the index into a walk's links may be 0..1"),
    (storing(walk(links=Links(4, ((0, 4),)))), "the end of a link may be 0..4"),
    (storing(walk(links=Links(5, ()))), "links among 5 things but sets of 4"),
    (storing(walk(least=al.num(-1))), "a walk's least length may be -1..-1"),
    (storing(al.with_summaries(Distance((LINE,), al.ZERO, spaces, spaces, spaces, high=3))), "a distance may be 0..4"),
    (storing(Load(DIGIT, al.ZERO, high=9)), "misstates the fields that it reads"),
    (storing(replace(al.checked(digit, 0, 1, FAULT), faults=False)), "misstates whether it can fault"),
    (with_group(weight=replace(al.add(member, al.ONE), free=frozenset())), "misstates its free variables"),
    (storing(al.load(Field("stray", (0,)))), "`stray` is not a field"),
    (storing(al.ZERO, Field("stray", (0,))), "`stray` is not a field"),
    (storing(al.load(LOCAL)), "block 1: `local` may be read where it holds no value"),
    (with_block(1, exit=Jump(3)), "block 1: there is no block 3"),
    (with_block(1, exit=Branch(al.load(SEAT), 0, -1)), "there is no block -1"),
    (with_block(1, exit=Branch(digit, 0, 2)), "a branch's condition may be 0..9"),
    (with_block(1, Emit(1, (EventDetail(al.ZERO),))), "there is no event 1"),
    (with_block(1, Emit(0, ())), "the wrong details"),
    (with_block(1, Emit(0, (EventDetail(al.checked(digit, 0, 1, FAULT)),))), "an event's detail can fault"),
    (with_stop(empty=3), "there is no block 3"),
    (with_stop(source=1), "there is no source 1"),
    (with_stop(seat=digit), "the acting seat may be 0..9, outside 0..1"),
    (with_stop(live=frozenset([DIGIT])), "not a local"),
    (with_group(then=3), "there is no block 3"),
    (with_group(action=al.add(member, al.ONE)), "an action number may be 1..4, outside 0..3"),
    (with_group(weight=member), "a weight may be 0..3"),
    (with_group(levels=((member, al.full_set(5)),)), "a set's member may be 0..4"),
    (with_group(binds=((SEAT, member),)), "the value stored in `seat` may be 0..3"),
    (with_group(binds=((ROW, member),)), "which has several cells"),
    (with_group(action=replace(member, high=1)), "other bounds than where it is bound"),
    (with_group(scores=()), "as many scores"),
    (replace(SOUND, decisions=(ACTIONS, ACTIONS)), "must follow one another"),
    (replace(SOUND, fields=(*SOUND.fields, Field("odd", (7,), 0, 0, 1))), "the initial value of `odd` may be 7..7"),
    (replace(SOUND, scratch=(ROW,)), "declared twice"),
    (replace(SOUND, seat=DIGIT), "the seat may be 0..9"),
    (replace(SOUND, winners=SPACES), "the winners must be a set of seats"),
    (replace(SOUND, payoffs=ROW), "one a seat"),
    (replace(SOUND, blocks=()), "no block to begin at"),
]


def test_the_program_that_the_broken_ones_are_made_from_is_sound():
    for program in (SOUND, storing(walk()), with_block(2, Store(DIGIT, al.ZERO, al.load(LOCAL)))):
        verify(program)


@pytest.mark.parametrize(("program", "message"), BROKEN, ids=[message for _, message in BROKEN])
def test_a_broken_program_is_rejected(program, message):
    with pytest.raises(VerificationError, match=message) as raised:
        verify(program)
    assert not isinstance(raised.value, RulesError)


def test_a_bug_in_the_builders_own_arithmetic_is_caught(monkeypatch):
    monkeypatch.setattr(al, "mul", lambda a, b: al.op("mul", a, b, low=a.low * b.low, high=a.high + b.high))
    with pytest.raises(VerificationError, match="the result of `mul`"):
        verify(rulesrun.load("forest").program)
