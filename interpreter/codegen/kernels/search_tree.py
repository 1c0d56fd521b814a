"""The search's statistics, in machine code: a hash table with an entry for each action of each situation.

A situation is a position as the deciding seat sees it, so that all the worlds and all the orders of moves that look
alike to that seat share what has been learnt. Everything is whole numbers, so every machine gets the same answers.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...core.layout import CardStore
from ..builder import Code, Variable
from ..memory import Packing, cell_of
from ..rng import below
from ..values import POINTER, Value

STIR = 0x9FB21C651E98DF25
SHARE = 4096  # A payoff that comes at once counts so many times.
RIPE = 8  # A guided situation is searched once it has come up so many times for each of its actions.
DEPTH = 256  # The most decisions of one playout that are looked up.

# The words of an entry. `DOUBT` shrinks with the visits, and `STAMP` tells when the action was last taken.
KEY, VISITS, TOTAL, MEAN, DOUBT, STAMP, ENTRY = range(7)
# The words of a step on the path: its entry, who took it, and the clock at that point.
TAKEN, SEAT, BEGAN, STEP = range(4)


class Tree:
    """Where each thing lies in the words that Python and the kernel share. The first four are addresses.

    `ROOT` is the entry of `ACTION`, the one on trial. `DOUBTS` and `URGES` are UCB1's two factors, by visits. `LOW`
    and `HIGH` bound the rewards so far. `NOW` moves on with each piece of luck and each turn.
    """

    TABLE, DOUBTS, URGES, ROOT = range(4)
    MASK, MOST_VISITS, PATIENCE, LUCK, ACTION, NOW, CLOCK, LOW, HIGH, LENGTH, GROWING = range(4, 15)
    PATH = 15
    SIZE = PATH + DEPTH * STEP


def stirred(value: Value) -> Value:
    value = (value ^ value >> 32) * STIR
    return value ^ value >> 29


def situation(
    code: Code, position: Value, seat: Value, *, packing: Packing, masks: bytes, stores: Sequence[CardStore]
) -> Value:
    """A hash of what a seat sees of a packed position. `masks` has a position for each seat: its bytes in sight."""
    words, key = packing.size // 8, Variable(code, seat)
    mask = code.address(code.table(masks), seat * words)
    with code.counting(words) as word:
        key.set(key.get() + stirred(stirred((code.load(position, word) & code.load(mask, word)) + word * STIR)))
    for kind, store in enumerate(stores):
        with code.counting(store.size) as card:
            place, height, faceup, face, seen = (
                code.load(code.address(position, packing.offsets[field], 1), card, cell_of(field))
                for field in (store.place, store.height, store.faceup, store.face, store.seen)
            )
            told = code.select(seen >> seat & 1, face, store.hidden) * 2 + faceup
            key.set(key.get() + stirred(stirred((place << 44) + (height << 28) + (told << 8) + (kind + STIR))))
    return key.get()


def select(code: Code, tree: Value, key: Value, seat: Value, actions: Value, count: Value, guided: Value) -> Value:
    """Which of some actions to take: the one on trial if this is the first decision, else by UCB1.

    It gives -1 if there are none, or if the situation is `guided` and has not come up often enough to do better.
    """
    length, now = code.load(tree, Tree.LENGTH), code.load(tree, Tree.NOW)
    with code.when(count.equals(0)):
        code.give(-1)
    with (
        code.when(length.equals(0)),
        code.counting(count) as nth,
        code.when(code.load(actions, nth).equals(code.load(tree, Tree.ACTION))),
    ):
        _extend(code, tree, _pointer(code, tree, Tree.ROOT), seat, code.constant(1))
        code.give(nth)
    with code.when(guided):
        whole = _entry(code, tree, _key(key, code.constant(-1)))
        with code.when(code.load(whole, VISITS) < count * RIPE):
            code.store(whole, KEY, _key(key, code.constant(-1)))
            code.increase(whole, VISITS)
            code.store(tree, Tree.GROWING, 0)
            code.give(-1)
    visits = Variable(code, 0)
    with code.counting(count) as nth:
        visits.set(visits.get() + code.load(_entry(code, tree, _key(key, code.load(actions, nth))), VISITS))
    spread = code.load(tree, Tree.HIGH) - code.load(tree, Tree.LOW)
    urge = _by_visits(code, tree, Tree.URGES, visits.get()) * code.select(spread > 0, spread, 1) >> 12
    best, chosen = Variable(code, -1 << 63), Variable(code, 0)
    first = below(code, code.address(tree, Tree.LUCK), count)
    with code.counting(count) as offset:
        nth = code.select(first + offset < count, first + offset, first + offset - count)
        entry = _entry(code, tree, _key(key, code.load(actions, nth)))
        score = code.load(entry, MEAN) + (urge * code.load(entry, DOUBT) >> 12)
        score = code.select(code.load(entry, VISITS).equals(0), 1 << 62, score)
        # To take an action again, with no luck or new turn between, would be to go round in a circle.
        score = code.select(code.load(entry, STAMP).equals(now), -1 << 62, score)
        chosen.set(code.select(score > best.get(), nth, chosen.get()))
        best.set(code.select(score > best.get(), score, best.get()))
    key = _key(key, code.load(actions, chosen.get()))
    entry = _entry(code, tree, key)
    code.store(entry, KEY, key)
    code.store(entry, STAMP, now)
    _extend(code, tree, entry, seat, (code.load(entry, VISITS) > 0) & (length < DEPTH - 1) & (best.get() > -1 << 62))
    return chosen.get()


def learn(code: Code, tree: Value, payoffs: Value) -> None:
    """Credit each step of the path with its seat's payoff, which counts for less the longer it was in coming."""
    patience = code.load(tree, Tree.PATIENCE)
    with code.counting(code.load(tree, Tree.LENGTH)) as nth:
        step = code.address(tree, nth * STEP + Tree.PATH)
        entry, payoff = _pointer(code, step, TAKEN), code.load(payoffs, code.load(step, SEAT))
        wait = code.load(tree, Tree.CLOCK) - code.load(step, BEGAN)
        reward = payoff * (patience * SHARE // (patience + wait))
        visits, total = code.load(entry, VISITS) + 1, code.load(entry, TOTAL) + reward
        code.store(entry, VISITS, visits)
        code.store(entry, TOTAL, total)
        code.store(entry, MEAN, code.binary("sdiv", total, visits))
        code.store(entry, DOUBT, _by_visits(code, tree, Tree.DOUBTS, visits))
        for place, beyond in ((Tree.LOW, Value.__lt__), (Tree.HIGH, Value.__gt__)):
            code.store(tree, place, code.select(beyond(reward, code.load(tree, place)), reward, code.load(tree, place)))


def _extend(code: Code, tree: Value, entry: Value, seat: Value, growing: Value) -> None:
    step = code.address(tree, code.load(tree, Tree.LENGTH) * STEP + Tree.PATH)
    code.store(step, TAKEN, code.write(f"ptrtoint {entry} to i64", 64))
    code.store(step, SEAT, seat)
    code.store(step, BEGAN, code.load(tree, Tree.CLOCK))
    code.increase(tree, Tree.LENGTH)
    code.store(tree, Tree.GROWING, growing)


def _entry(code: Code, tree: Value, key: Value) -> Value:
    """The entry with a key, or the empty one where it would go."""
    table, mask, slot = _pointer(code, tree, Tree.TABLE), code.load(tree, Tree.MASK), Variable(code, key >> 8)
    with code.loop() as found:
        held = code.load(table, (slot.get() & mask) * ENTRY + KEY)
        code.leave_if(held.equals(key) | held.equals(0), found)
        slot.set(slot.get() + 1)
    return code.address(table, (slot.get() & mask) * ENTRY)


def _key(key: Value, action: Value) -> Value:
    return stirred(key + action * STIR) | 1


def _by_visits(code: Code, tree: Value, table: int, visits: Value) -> Value:
    most = code.load(tree, Tree.MOST_VISITS)
    return code.load(_pointer(code, tree, table), code.select(visits < most, visits, most))


def _pointer(code: Code, words: Value, place: int) -> Value:
    return code.write(f"inttoptr {code.load(words, place)} to ptr", POINTER)
