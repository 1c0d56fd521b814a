"""The statistics of ISMCTS: a transposition table with an entry for each action of each information set.

An information set is keyed by the position as the deciding seat sees it, so all determinizations and move orders that
look alike to that seat share statistics. All arithmetic is fixed-point, so every machine gets the same answers.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...core.layout import CardStorage
from ..builder import FunctionBuilder, Variable
from ..memory import PackedLayout, int_type_of
from ..rng import draw_below
from ..values import POINTER, Value

HASH_MULTIPLIER = 0x9FB21C651E98DF25
REWARD_SCALE = 4096  # The fixed-point scale: an undiscounted payoff of 1 is this reward.
EXPANSION_THRESHOLD = 8  # With guided rollouts, the visits per action before an information set is expanded.
MAX_DEPTH = 256  # The most decisions of one playout that are looked up.

# The words of an entry. `UNCERTAINTY` falls with the visits, and `STAMP` is the epoch of the last one.
KEY, VISITS, TOTAL, MEAN, UNCERTAINTY, STAMP, ENTRY_WORDS = range(7)
# The words of a step on the path: its entry, who took it, and the clock at that point.
TAKEN, SEAT, START_CLOCK, STEP = range(4)


class TreeLayout:
    """The offset of each word in the array that Python and the kernel share. The first four are addresses.

    `ROOT` is the entry of `ACTION`, the root action being evaluated. `UNCERTAINTIES` and `EXPLORATIONS` are tables of
    UCB1's two factors, indexed by visits. `LOW` and `HIGH` bound the rewards so far. `EPOCH` advances with each chance
    outcome and each turn.
    """

    TABLE, UNCERTAINTIES, EXPLORATIONS, ROOT = range(4)
    MASK, MAX_VISITS, HALF_LIFE, RNG_STATE, ACTION, EPOCH, CLOCK, LOW, HIGH, LENGTH, GROWING = range(4, 15)
    PATH = 15
    SIZE = PATH + MAX_DEPTH * STEP


def mix(value: Value) -> Value:
    value = (value ^ value >> 32) * HASH_MULTIPLIER
    return value ^ value >> 29


def information_set_key(
    builder: FunctionBuilder,
    position: Value,
    seat: Value,
    *,
    packing: PackedLayout,
    masks: bytes,
    stores: Sequence[CardStorage],
) -> Value:
    """A hash of what a seat sees of a packed position. `masks` has, for each seat, a mask of the visible bytes."""
    words, key = packing.size // 8, Variable(builder, seat)
    mask = builder.address(builder.table(masks), seat * words)
    with builder.for_range(words) as word:
        key.set(
            key.get() + mix(mix((builder.load(position, word) & builder.load(mask, word)) + word * HASH_MULTIPLIER))
        )
    for kind, store in enumerate(stores):
        with builder.for_range(store.size) as card:
            place, height, faceup, face, seen = (
                builder.load(builder.address(position, packing.offsets[field], 1), card, int_type_of(field))
                for field in (store.place, store.height, store.faceup, store.face, store.seen)
            )
            visible = builder.select(seen >> seat & 1, face, store.hidden_face) * 2 + faceup
            key.set(key.get() + mix(mix((place << 44) + (height << 28) + (visible << 8) + (kind + HASH_MULTIPLIER))))
    return key.get()


def select(
    builder: FunctionBuilder, tree: Value, key: Value, seat: Value, actions: Value, count: Value, guided: Value
) -> Value:
    """The index of the action to take: the root action if this is the first decision, and else UCB1's choice.

    It returns -1 if there is none, or if rollouts are `guided` and the information set has too few visits to expand.
    """
    length, epoch = builder.load(tree, TreeLayout.LENGTH), builder.load(tree, TreeLayout.EPOCH)
    with builder.if_then(count.equals(0)):
        builder.ret(-1)
    with (
        builder.if_then(length.equals(0)),
        builder.for_range(count) as nth,
        builder.if_then(builder.load(actions, nth).equals(builder.load(tree, TreeLayout.ACTION))),
    ):
        _extend_path(builder, tree, _pointer(builder, tree, TreeLayout.ROOT), seat, builder.constant(1))
        builder.ret(nth)
    with builder.if_then(guided):
        whole = _entry(builder, tree, _key(key, builder.constant(-1)))
        with builder.if_then(builder.load(whole, VISITS) < count * EXPANSION_THRESHOLD):
            builder.store(whole, KEY, _key(key, builder.constant(-1)))
            builder.increment(whole, VISITS)
            builder.store(tree, TreeLayout.GROWING, 0)
            builder.ret(-1)
    visits = Variable(builder, 0)
    with builder.for_range(count) as nth:
        visits.set(visits.get() + builder.load(_entry(builder, tree, _key(key, builder.load(actions, nth))), VISITS))
    spread = builder.load(tree, TreeLayout.HIGH) - builder.load(tree, TreeLayout.LOW)
    exploration = (
        _by_visits(builder, tree, TreeLayout.EXPLORATIONS, visits.get()) * builder.select(spread > 0, spread, 1) >> 12
    )
    best, chosen = Variable(builder, -1 << 63), Variable(builder, 0)
    first = draw_below(builder, builder.address(tree, TreeLayout.RNG_STATE), count)
    with builder.for_range(count) as offset:
        nth = builder.select(first + offset < count, first + offset, first + offset - count)
        entry = _entry(builder, tree, _key(key, builder.load(actions, nth)))
        score = builder.load(entry, MEAN) + (exploration * builder.load(entry, UNCERTAINTY) >> 12)
        score = builder.select(builder.load(entry, VISITS).equals(0), 1 << 62, score)
        # Taking an action again, with no chance outcome or new turn in between, would be a cycle.
        score = builder.select(builder.load(entry, STAMP).equals(epoch), -1 << 62, score)
        chosen.set(builder.select(score > best.get(), nth, chosen.get()))
        best.set(builder.select(score > best.get(), score, best.get()))
    key = _key(key, builder.load(actions, chosen.get()))
    entry = _entry(builder, tree, key)
    builder.store(entry, KEY, key)
    builder.store(entry, STAMP, epoch)
    _extend_path(
        builder,
        tree,
        entry,
        seat,
        (builder.load(entry, VISITS) > 0) & (length < MAX_DEPTH - 1) & (best.get() > -1 << 62),
    )
    return chosen.get()


def backpropagate(builder: FunctionBuilder, tree: Value, payoffs: Value) -> None:
    """Credit each step of the path with its seat's payoff, discounted hyperbolically by how long it took to come."""
    patience = builder.load(tree, TreeLayout.HALF_LIFE)
    with builder.for_range(builder.load(tree, TreeLayout.LENGTH)) as nth:
        step = builder.address(tree, nth * STEP + TreeLayout.PATH)
        entry, payoff = _pointer(builder, step, TAKEN), builder.load(payoffs, builder.load(step, SEAT))
        wait = builder.load(tree, TreeLayout.CLOCK) - builder.load(step, START_CLOCK)
        reward = payoff * (patience * REWARD_SCALE // (patience + wait))
        visits, total = builder.load(entry, VISITS) + 1, builder.load(entry, TOTAL) + reward
        builder.store(entry, VISITS, visits)
        builder.store(entry, TOTAL, total)
        builder.store(entry, MEAN, builder.binary("sdiv", total, visits))
        builder.store(entry, UNCERTAINTY, _by_visits(builder, tree, TreeLayout.UNCERTAINTIES, visits))
        for place, beyond in ((TreeLayout.LOW, Value.__lt__), (TreeLayout.HIGH, Value.__gt__)):
            builder.store(
                tree,
                place,
                builder.select(beyond(reward, builder.load(tree, place)), reward, builder.load(tree, place)),
            )


def _extend_path(builder: FunctionBuilder, tree: Value, entry: Value, seat: Value, growing: Value) -> None:
    step = builder.address(tree, builder.load(tree, TreeLayout.LENGTH) * STEP + TreeLayout.PATH)
    builder.store(step, TAKEN, builder.write(f"ptrtoint {entry} to i64", 64))
    builder.store(step, SEAT, seat)
    builder.store(step, START_CLOCK, builder.load(tree, TreeLayout.CLOCK))
    builder.increment(tree, TreeLayout.LENGTH)
    builder.store(tree, TreeLayout.GROWING, growing)


def _entry(builder: FunctionBuilder, tree: Value, key: Value) -> Value:
    """The entry with a key, or the empty one where it would go."""
    table, mask, slot = (
        _pointer(builder, tree, TreeLayout.TABLE),
        builder.load(tree, TreeLayout.MASK),
        Variable(builder, key >> 8),
    )
    with builder.loop() as found:
        held = builder.load(table, (slot.get() & mask) * ENTRY_WORDS + KEY)
        builder.jump_if(held.equals(key) | held.equals(0), found)
        slot.set(slot.get() + 1)
    return builder.address(table, (slot.get() & mask) * ENTRY_WORDS)


def _key(key: Value, action: Value) -> Value:
    return mix(key + action * HASH_MULTIPLIER) | 1


def _by_visits(builder: FunctionBuilder, tree: Value, table: int, visits: Value) -> Value:
    most = builder.load(tree, TreeLayout.MAX_VISITS)
    return builder.load(_pointer(builder, tree, table), builder.select(visits < most, visits, most))


def _pointer(builder: FunctionBuilder, words: Value, place: int) -> Value:
    return builder.write(f"inttoptr {builder.load(words, place)} to ptr", POINTER)
