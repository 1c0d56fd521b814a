"""An open-addressing hash table with linear probing. It interns fixed-size keys, numbering them as they arrive."""

from __future__ import annotations

from collections.abc import Callable

from ...runtime.random_streams import SPLITMIX_MULTIPLIERS
from ..builder import FunctionBuilder, Module, Variable
from ..values import POINTER, Value

MAX_UNROLLED_WORDS = 16
LOW_HALF = (1 << 32) - 1


def mix(total: Value, word: Value) -> Value:
    """Mix one more word into a hash."""
    product = (total ^ word) * SPLITMIX_MULTIPLIERS[0]
    return product ^ product >> 32


def prefetch(builder: FunctionBuilder, address: Value) -> None:
    """Start loading a cache line while other work goes on."""
    builder.module.declarations.add("declare void @llvm.prefetch.p0(ptr, i32, i32, i32)")
    builder.lines.append(f"call void @llvm.prefetch.p0({address}, i32 0, i32 3, i32 1)")


class HashTable:
    """Emits look-ups. `keys` has the keys in order, and `slots` has 2 ** `bits` words, some of which must be 0.

    A slot holds the top half of a hash, and a key's number plus 1. Its index comes from the hash's top bits, so the
    table can be rehashed without reading any key.
    """

    def __init__(self, builder: FunctionBuilder, size: int, keys: Value, slots: Value, bits: Value) -> None:
        self.builder, self.size, self.keys, self.slots, self.bits = builder, size, keys, slots, bits

    def key(self, number: Value) -> Value:
        return self.builder.address(self.keys, number, self.size)

    def hash(self, key: Value) -> Value:
        return (
            self._fold(lambda total, word: mix(total, self.builder.load(key, word))) * SPLITMIX_MULTIPLIERS[1]
            & ~LOW_HALF
        )

    def prefetch(self, hash: Value) -> None:
        prefetch(self.builder, self.builder.address(self.slots, _home_slot(hash, self.bits)))

    def find(self, key: Value, hash: Value) -> tuple[Value, Value]:
        """A key's number, or -1 if it is absent; and the index of its slot."""
        builder = self.builder
        probe = Variable(builder, _home_slot(hash, self.bits))
        with builder.loop() as found:
            slot = builder.load(self.slots, probe.get())
            builder.jump_if(slot.equals(0), found)
            with builder.if_then((slot & ~LOW_HALF).equals(hash)):
                other = self.key((slot & LOW_HALF) - 1)
                difference = self._fold(lambda total, word: total | builder.load(key, word) ^ builder.load(other, word))
                builder.jump_if(difference.equals(0), found)
            probe.set(_next_slot(probe.get(), self.bits))
        return (builder.load(self.slots, probe.get()) & LOW_HALF) - 1, probe.get()

    def intern(
        self, key: Value, hash: Value, count: Variable, on_insert: Callable[[Value], None] | None = None
    ) -> Value:
        """A key's number. A new key is inserted with the next number, which is passed to `on_insert`."""
        builder = self.builder
        found, probe = self.find(key, hash)
        number = Variable(builder, found)
        with builder.if_then(found < 0):
            new = count.get()
            builder.copy(self.key(new), key, self.size)
            builder.store(self.slots, probe, hash | new + 1)
            count.set(new + 1)
            number.set(new)
            if on_insert:
                on_insert(new)
        return number.get()

    def _fold(self, step: Callable[[Value, Value], Value]) -> Value:
        builder, words = self.builder, self.size // 8
        total = Variable(builder, 0)
        if words <= MAX_UNROLLED_WORDS:
            for index in range(words):
                total.set(step(total.get(), builder.constant(index)))
        else:
            with builder.for_range(words) as word:
                total.set(step(total.get(), word))
        return total.get()


def write_find(module: Module, size: int) -> None:
    """Writes `find(workspace, keys, slots, bits, asked, stride, count, numbers)`, for keys `stride` bytes apart."""
    builder = module.add_entry("find", POINTER, POINTER, 64, POINTER, 64, 64, POINTER)
    keys, slots, bits, queries, stride, count, numbers = builder.parameters
    table = HashTable(builder, size, keys, slots, bits)
    with builder.for_range(count) as index:
        key = builder.address(queries, index * stride, 1)
        builder.store(numbers, index, table.find(key, table.hash(key))[0])
    builder.ret(0)


def write_rehash(module: Module) -> None:
    """Writes `regrow(workspace, old, count, slots, bits)`, which rehashes `count` slots into a larger, empty table."""
    builder = module.add_entry("regrow", POINTER, 64, POINTER, 64)
    old, count, slots, bits = builder.parameters
    with builder.for_range(count) as index:
        slot = builder.load(old, index)
        with builder.if_then(slot.as_bool()):
            probe = Variable(builder, _home_slot(slot, bits))
            with builder.loop() as free:
                builder.jump_if(builder.load(slots, probe.get()).equals(0), free)
                probe.set(_next_slot(probe.get(), bits))
            builder.store(slots, probe.get(), slot)
    builder.ret(0)


def _home_slot(hash: Value, bits: Value) -> Value:
    return hash >> -bits + 64


def _next_slot(probe: Value, bits: Value) -> Value:
    return probe + 1 & (bits.builder.constant(1) << bits) - 1
