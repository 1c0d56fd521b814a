"""The search's statistics, in machine code: a hash table with an entry for each action of each situation.

A situation is a position as the deciding seat sees it, so that all the worlds and all the orders of moves that look
alike to that seat share what has been learnt. Everything is whole numbers, so every machine gets the same answers.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..core.layout import CardStore
from .code import Code, Variable
from .luck import below
from .memory import Packing, cell_of
from .values import POINTER, Value

STIR = 0x9FB21C651E98DF25
SHARE = 4096  # A payoff that comes at once counts so many times.
DEPTH = 256  # The most decisions of one playout that are looked up.

# The words of an entry. `DOUBT` shrinks with the visits, and `STAMP` tells when the action was last taken.
KEY, VISITS, TOTAL, MEAN, DOUBT, STAMP, ENTRY = range(7)
# The words of a step on the path: its entry, who took it, and the clock and the turn at that point.
TAKEN, SEAT, CLOCK, TURN, STEP = range(5)


class Tree:
    """Where each thing lies in the words that Python and the kernel share. The first four are addresses."""

    TABLE, DOUBTS, URGES, ROOT = range(4)
    MASK, MOST_VISITS, PATIENCE, LUCK, NOW, CLOCK, TURN, LOW, HIGH, LENGTH, GROWING = range(4, 15)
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


def select(code: Code, tree: Value, key: Value, seat: Value, actions: Value, count: Value) -> Value:
    """Which of some actions to explore, by UCB1. It is added to the path. `actions` are overwritten."""
    length, now = code.load(tree, Tree.LENGTH), code.load(tree, Tree.NOW)
    at_root, visits = length.equals(0), Variable(code, 0)
    with code.counting(count) as nth:
        visits.set(visits.get() + code.load(_entry(code, tree, key, code.load(actions, nth), at_root), VISITS))
    spread = code.load(tree, Tree.HIGH) - code.load(tree, Tree.LOW)
    urge = _by_visits(code, tree, Tree.URGES, visits.get()) * code.select(spread > 0, spread, 1) >> 12
    best, chosen = Variable(code, -1 << 63), Variable(code, 0)
    first = below(code, code.address(tree, Tree.LUCK), count)
    with code.counting(count) as offset:
        nth = code.select(first + offset < count, first + offset, first + offset - count)
        entry = _entry(code, tree, key, code.load(actions, nth), at_root)
        score = code.load(entry, MEAN) + (urge * code.load(entry, DOUBT) >> 12)
        score = code.select(code.load(entry, VISITS).equals(0), 1 << 62, score)
        # To take an action again, with no luck or new turn between, would be to go round in a circle.
        score = code.select(code.load(entry, STAMP) < now, score, -1 << 62)
        chosen.set(code.select(score > best.get(), nth, chosen.get()))
        best.set(code.select(score > best.get(), score, best.get()))
    action = code.load(actions, chosen.get())
    entry = _entry(code, tree, key, action, at_root)
    code.store(tree, Tree.GROWING, (code.load(entry, VISITS) > 0) & (length < DEPTH - 1) & (best.get() > -1 << 62))
    code.store(entry, KEY, _key(key, action))
    code.store(entry, STAMP, code.select(code.load(entry, STAMP) > now, code.load(entry, STAMP), now))
    step = code.address(tree, length * STEP + Tree.PATH)
    code.store(step, TAKEN, code.write(f"ptrtoint {entry} to i64", 64))
    code.store(step, SEAT, seat)
    code.store(step, CLOCK, code.load(tree, Tree.CLOCK))
    code.store(step, TURN, code.load(tree, Tree.TURN))
    code.store(tree, Tree.LENGTH, length + 1)
    return chosen.get()


def learn(code: Code, tree: Value, payoffs: Value) -> None:
    """Credit each step of the path with its seat's payoff, which counts for less the longer it was in coming."""
    patience = code.load(tree, Tree.PATIENCE)
    with code.counting(code.load(tree, Tree.LENGTH)) as nth:
        step = code.address(tree, nth * STEP + Tree.PATH)
        entry, payoff = _pointer(code, step, TAKEN), code.load(payoffs, code.load(step, SEAT))
        wait = code.load(tree, Tree.CLOCK) - code.load(step, CLOCK)
        reward = payoff * (patience * SHARE // (patience + wait))
        visits, total = code.load(entry, VISITS) + 1, code.load(entry, TOTAL) + reward
        code.store(entry, VISITS, visits)
        code.store(entry, TOTAL, total)
        code.store(entry, MEAN, code.binary("sdiv", total, visits))
        code.store(entry, DOUBT, _by_visits(code, tree, Tree.DOUBTS, visits))
        for place, beyond in ((Tree.LOW, Value.__lt__), (Tree.HIGH, Value.__gt__)):
            code.store(tree, place, code.select(beyond(reward, code.load(tree, place)), reward, code.load(tree, place)))


def _entry(code: Code, tree: Value, key: Value, action: Value, at_root: Value) -> Value:
    """An action's entry, or the empty one where it would go. Those of the first decision are kept by number."""
    root = partial(code.address, _pointer(code, tree, Tree.ROOT), action * ENTRY)
    return code.either(at_root, root, lambda: _probed(code, tree, _key(key, action)))


def _probed(code: Code, tree: Value, key: Value) -> Value:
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
