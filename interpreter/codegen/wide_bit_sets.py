"""Bit sets of more than 128 members, as arrays of words that small shared functions work on.

LLVM would take many seconds over integers this wide. Each operation has a place of its own for its result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from .bit_sets import Holder, Sets, nth_in_word
from .builder import Code, Variable
from .values import POINTER, Value


def sets_of(code: Code, width: int) -> Sets:
    """The operations on sets of a width."""
    return Sets(code, width) if width <= 128 else WideSets(code, width)


class _Held:
    def __init__(self, sets: WideSets) -> None:
        self._sets, self._place = sets, sets.fresh()

    def get(self) -> Value:
        # A new name each time, as what is known of a value is filed under its name.
        return self._sets.code.write(f"getelementptr i8, {self._place}, i64 0", POINTER)

    def set(self, value: Value) -> None:
        self._sets.code.copy(self._place, value, self._sets.cell.size)


class WideSets(Sets):
    """A set is the address of its words."""

    def __init__(self, code: Code, width: int) -> None:
        super().__init__(code, width)
        self.bits, self.words = POINTER, self.cell.size // 8

    def fresh(self) -> Value:
        """A place for a set."""
        return self.code.reserve(self.cell.size)

    def constant(self, bits: int) -> Value:
        return Value(self.code, self.code.module.table(self.cell.pack([bits])), POINTER, bits)

    def from_words(self, words: Sequence[Value]) -> Value:
        place = self.fresh()
        for index, word in enumerate(words):
            self.code.store(place, index, word)
        return place

    def variable(self, start: Value) -> Holder:
        held = _Held(self)
        held.set(start)
        return held

    def kept(self, bits: Value) -> Value:
        return bits if bits.const is not None else self.variable(bits).get()

    def union(self, a: Value, b: Value) -> Value:
        if a.const is not None and b.const is not None:
            return self.constant(a.const | b.const)
        return a if b.const == 0 else b if a.const == 0 else self._wordwise("union", lambda x, y: x | y, a, b)

    def common(self, a: Value, b: Value) -> Value:
        if a.const is not None and b.const is not None:
            return self.constant(a.const & b.const)
        return a if a.const == 0 else b if b.const == 0 else self._wordwise("common", lambda x, y: x & y, a, b)

    def minus(self, a: Value, b: Value) -> Value:
        if b.const is not None:
            return self.common(a, self.constant(self.full & ~b.const))
        return self._wordwise("minus", lambda x, y: x & ~y, a, b)

    def same(self, a: Value, b: Value) -> Value:
        return ~self._summed("differ", lambda code, x, y: (x ^ y).truth(), a, b).truth()

    def any(self, bits: Value) -> Value:
        if bits.const is not None or bits.member is not None:
            return self.code.constant(bits.const != 0, 1)
        return self._summed("any", lambda code, word: word.truth(), bits).truth()

    def count(self, bits: Value) -> Value:
        if bits.const is not None or bits.member is not None:
            return super().count(bits)
        return self._summed("count", lambda code, word: Sets(code, 64).count(word), bits)

    def bit(self, number: Value) -> Value:
        if number.const is not None:
            return self.constant(1 << number.const & self.full)
        place = self.variable(self.constant(0)).get()
        self.include(place, number)
        return Value(self.code, place.ref, POINTER, None, number.to(64))

    def include(self, place: Value, number: Value) -> None:
        """Add a member to the set at a place."""
        code = self.code
        code.store(place, number >> 6, code.load(place, number >> 6) | code.constant(1) << (number & 63))

    def has(self, bits: Value, number: Value) -> Value:
        if bits.member is not None:
            return bits.member.equals(number)
        return (self.code.load(bits, number >> 6) >> (number & 63) & 1).truth()

    def lowest(self, bits: Value) -> Value:
        return self.first(bits)

    def first(self, bits: Value) -> Value:
        if bits.const is not None or bits.member is not None:
            return super().lowest(bits)
        return self.nth(bits, self.code.constant(0))

    def nth(self, bits: Value, n: Value) -> Value:
        def body(code: Code, bits: Value, n: Value) -> int:
            left = Variable(code, n)
            with code.counting(self.words) as index:
                word, n = code.load(bits, index), left.get()
                count = Sets(code, 64).count(word)
                with code.when(n < count):
                    code.give(index * 64 + nth_in_word(code, word, n))
                left.set(n - count)
            return 0

        return self.code.outlined(f"nth{self.words}", body, bits, n.to(64))

    @contextmanager
    def each(self, bits: Value) -> Iterator[Value]:
        if bits.member is not None:
            yield bits.member
            return
        code = self.code
        with code.counting(self.words) as index, Sets(code, 64).each(code.load(bits, index)) as member:
            yield index * 64 + member

    def shifted(self, bits: Value, by: int) -> Value:
        words, places = divmod(by, 64)

        def body(code: Code, result: Value, bits: Value) -> None:
            def word(index: Value) -> Value:
                inside = code.compare("ult", index, self.words)
                return code.select(inside, code.load(bits, code.select(inside, index, 0)), 0)

            with code.counting(self.words) as index:
                moved = word(index - words) << places
                code.store(result, index, moved | word(index - words - 1) >> 64 - places if places else moved)

        result = self.fresh()
        self.code.outlined(f"shift{self.words}_{by}", body, result, bits)
        return result

    def _wordwise(self, name: str, combine: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
        def body(code: Code, result: Value, a: Value, b: Value) -> None:
            with code.counting(self.words) as index:
                code.store(result, index, combine(code.load(a, index), code.load(b, index)))

        result = self.fresh()
        self.code.outlined(f"{name}{self.words}", body, result, a, b)
        return result

    def _summed(self, name: str, term: Callable[..., Value], *operands: Value) -> Value:
        def body(code: Code, *operands: Value) -> Value:
            total = Variable(code, 0)
            with code.counting(self.words) as index:
                total.set(total.get() + term(code, *[code.load(each, index) for each in operands]))
            return total.get()

        return self.code.outlined(f"{name}{self.words}", body, *operands)
