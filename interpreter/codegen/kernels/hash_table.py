"""A hash table that numbers keys of one size in the order that they are first met."""

from __future__ import annotations

from collections.abc import Callable

from ...runtime.random_streams import MIXERS
from ..builder import Code, Module, Variable
from ..values import POINTER, Value

UNROLLED = 16
LOW = (1 << 32) - 1


def stirred(total: Value, word: Value) -> Value:
    """A hash, with one more word in it."""
    product = (total ^ word) * MIXERS[0]
    return product ^ product >> 32


def prefetch(code: Code, address: Value) -> None:
    """Have some memory fetched while other work goes on."""
    code.module.declarations.add("declare void @llvm.prefetch.p0(ptr, i32, i32, i32)")
    code.lines.append(f"call void @llvm.prefetch.p0({address}, i32 0, i32 3, i32 1)")


class Numbering:
    """Writes look-ups. `keys` has the keys in order, and `slots` 2 ** `bits` words, of which some must be 0.

    A slot holds the top half of a hash, and one more than a key's number. Its place is given by the hash's top bits,
    so the table can grow without reading a key.
    """

    def __init__(self, code: Code, size: int, keys: Value, slots: Value, bits: Value) -> None:
        self.code, self.size, self.keys, self.slots, self.bits = code, size, keys, slots, bits

    def key(self, number: Value) -> Value:
        return self.code.address(self.keys, number, self.size)

    def hash(self, key: Value) -> Value:
        return self._fold(lambda total, word: stirred(total, self.code.load(key, word))) * MIXERS[1] & ~LOW

    def prefetch(self, hash: Value) -> None:
        prefetch(self.code, self.code.address(self.slots, _home(hash, self.bits)))

    def find(self, key: Value, hash: Value) -> tuple[Value, Value]:
        """A key's number, or -1 if it has none; and the slot for it."""
        code = self.code
        place = Variable(code, _home(hash, self.bits))
        with code.loop() as found:
            slot = code.load(self.slots, place.get())
            code.leave_if(slot.equals(0), found)
            with code.when((slot & ~LOW).equals(hash)):
                other = self.key((slot & LOW) - 1)
                difference = self._fold(lambda total, word: total | code.load(key, word) ^ code.load(other, word))
                code.leave_if(difference.equals(0), found)
            place.set(_onward(place.get(), self.bits))
        return (code.load(self.slots, place.get()) & LOW) - 1, place.get()

    def number(self, key: Value, hash: Value, count: Variable, added: Callable[[Value], None] | None = None) -> Value:
        """A key's number. A new key is given the next, which `added` is told."""
        code = self.code
        found, place = self.find(key, hash)
        number = Variable(code, found)
        with code.when(found < 0):
            new = count.get()
            code.copy(self.key(new), key, self.size)
            code.store(self.slots, place, hash | new + 1)
            count.set(new + 1)
            number.set(new)
            if added:
                added(new)
        return number.get()

    def _fold(self, step: Callable[[Value, Value], Value]) -> Value:
        code, words = self.code, self.size // 8
        total = Variable(code, 0)
        if words <= UNROLLED:
            for index in range(words):
                total.set(step(total.get(), code.constant(index)))
        else:
            with code.counting(words) as word:
                total.set(step(total.get(), word))
        return total.get()


def write_find(module: Module, size: int) -> None:
    """Writes `find(workspace, keys, slots, bits, asked, stride, count, numbers)`, for keys `stride` bytes apart."""
    code = module.entry("find", POINTER, POINTER, 64, POINTER, 64, 64, POINTER)
    keys, slots, bits, asked, stride, count, numbers = code.parameters
    table = Numbering(code, size, keys, slots, bits)
    with code.counting(count) as index:
        key = code.address(asked, index * stride, 1)
        code.store(numbers, index, table.find(key, table.hash(key))[0])
    code.give(0)


def write_regrow(module: Module) -> None:
    """Writes `regrow(workspace, old, count, slots, bits)`, which moves `count` slots to a larger, empty table."""
    code = module.entry("regrow", POINTER, 64, POINTER, 64)
    old, count, slots, bits = code.parameters
    with code.counting(count) as index:
        slot = code.load(old, index)
        with code.when(slot.truth()):
            place = Variable(code, _home(slot, bits))
            with code.loop() as free:
                code.leave_if(code.load(slots, place.get()).equals(0), free)
                place.set(_onward(place.get(), bits))
            code.store(slots, place.get(), slot)
    code.give(0)


def _home(hash: Value, bits: Value) -> Value:
    return hash >> -bits + 64


def _onward(place: Value, bits: Value) -> Value:
    return place + 1 & (bits.code.constant(1) << bits) - 1
