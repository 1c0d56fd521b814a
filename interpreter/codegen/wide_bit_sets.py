"""Bit sets of more than 128 members, as arrays of 64-bit words that are worked on a vector at a time.

LLVM would take many seconds to compile integers this wide. Each operation has its own buffer for its result,
and one that takes more than a vector is a call to an outlined function.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from .bit_sets import BitSetOps, Mutable, nth_in_word
from .builder import FunctionBuilder, Variable
from .values import POINTER, Operand, Value
from .word_vectors import MAX_WORDS, Words

MAX_UNROLLED, FEW_WORDS = 8, 4


def bit_set_ops(builder: FunctionBuilder, width: int) -> BitSetOps:
    """The operations on sets of a width."""
    return BitSetOps(builder, width) if width <= 128 else WideBitSetOps(builder, width)


class _WideVariable:
    def __init__(self, sets: WideBitSetOps) -> None:
        self._sets, self._address = sets, sets.allocate()

    def get(self) -> Value:
        # A new name each time, since the CSE cache is keyed by names and the contents may have changed.
        return self._sets.builder.write(f"getelementptr i8, {self._address}, i64 0", POINTER)

    def set(self, value: Value) -> None:
        self._sets.builder.copy(self._address, value, self._sets.dtype.size)


class WideBitSetOps(BitSetOps):
    """Set operations in which a set's value is the address of its words."""

    def __init__(self, builder: FunctionBuilder, width: int) -> None:
        super().__init__(builder, width)
        self.bits, self.words = POINTER, self.dtype.size // 8

    def allocate(self) -> Value:
        """The address of a new buffer for a set."""
        return self.builder.alloc_workspace(self.dtype.size)

    def constant(self, bits: int) -> Value:
        return Value(self.builder, self.builder.module.table(self.dtype.pack([bits])), POINTER, bits)

    def from_words(self, words: Sequence[Value]) -> Value:
        address = self.allocate()
        for index, word in enumerate(words):
            self.builder.store(address, index, word)
        return address

    def variable(self, start: Value) -> Mutable:
        variable = _WideVariable(self)
        variable.set(start)
        return variable

    def snapshot(self, bits: Value) -> Value:
        return bits if bits.const is not None else self.variable(bits).get()

    def union(self, a: Value, b: Value) -> Value:
        if a.const is not None and b.const is not None:
            return self.constant(a.const | b.const)
        return a if b.const == 0 else b if a.const == 0 else self._map_words("union", lambda x, y: x | y, a, b)

    def intersection(self, a: Value, b: Value) -> Value:
        if a.const is not None and b.const is not None:
            return self.constant(a.const & b.const)
        return a if a.const == 0 else b if b.const == 0 else self._map_words("common", lambda x, y: x & y, a, b)

    def difference(self, a: Value, b: Value) -> Value:
        if b.const is not None:
            return self.intersection(a, self.constant(self.full & ~b.const))
        return self._map_words("minus", lambda x, y: x & ~y, a, b)

    def equal(self, a: Value, b: Value) -> Value:
        return ~self._reduce_words("differ", "or", lambda x, y: x ^ y, a, b).as_bool()

    def any(self, bits: Value) -> Value:
        if bits.const is not None or bits.only_member is not None:
            return self.builder.constant(bits.const != 0, 1)
        return self._reduce_words("any", "or", lambda words: words, bits).as_bool()

    def count(self, bits: Value) -> Value:
        if bits.const is not None or bits.only_member is not None:
            return super().count(bits)
        return self._reduce_words("count", "add", Words.counts, bits)

    def bit(self, number: Value) -> Value:
        if number.const is not None:
            return self.constant(1 << number.const & self.full)
        address = self.variable(self.constant(0)).get()
        self.insert(address, number)
        return Value(self.builder, address.ref, POINTER, None, number.cast(64))

    def insert(self, address: Value, number: Value, when: Operand = 1) -> None:
        """Add a member, in place, to the set at an address, if the truth `when` holds."""
        builder = self.builder
        builder.store(address, number >> 6, builder.load(address, number >> 6) | builder.value(when) << (number & 63))

    def remove(self, address: Value, number: Value, when: Operand = 1) -> None:
        """The opposite of `insert`."""
        builder = self.builder
        single = builder.value(when) << (number & 63)
        builder.store(address, number >> 6, builder.load(address, number >> 6) & ~single)

    def has(self, bits: Value, number: Value) -> Value:
        if bits.only_member is not None:
            return bits.only_member.equals(number)
        return (self.builder.load(bits, number >> 6) >> (number & 63) & 1).as_bool()

    def lowest(self, bits: Value) -> Value:
        return self.first(bits)

    def first(self, bits: Value) -> Value:
        if bits.const is not None or bits.only_member is not None:
            return super().lowest(bits)

        def body(builder: FunctionBuilder, bits: Value) -> int:
            def visit(first: Value, count: int) -> None:
                word_ops, filled = BitSetOps(builder, 64), Words.load(builder, bits, first, count).nonzero()
                with builder.if_then(filled):
                    index = first + word_ops.lowest(filled)
                    builder.ret(index * 64 + word_ops.lowest(builder.load(bits, index)))

            self._for_each_vector(builder, visit)
            return 0

        return self.builder.call_outlined(f"first{self.words}", body, bits)

    def nth(self, bits: Value, n: Value) -> Value:
        """Select without a branch on the data: find the vector that holds the member, then the word."""
        if bits.only_member is not None:
            return bits.only_member

        def body(builder: FunctionBuilder, bits: Value, n: Value) -> Value:
            start, left = builder.constant(0), n
            if self.words > MAX_WORDS:
                vector, left = _locate(
                    builder,
                    (self.words - 1) // MAX_WORDS,
                    lambda index: Words.load(builder, bits, index * MAX_WORDS, MAX_WORDS).counts().reduce("add"),
                    n,
                )
                start = vector * MAX_WORDS

            def count(index: Value) -> Value:
                place = start + index
                if self.words > MAX_WORDS and self.words % MAX_WORDS:  # The last vector is short.
                    place = builder.select(place < self.words, place, self.words - 1)
                return BitSetOps(builder, 64).count(builder.load(bits, place))

            word, left = _locate(builder, min(self.words, MAX_WORDS) - 1, count, left)
            return (start + word) * 64 + nth_in_word(builder, builder.load(bits, start + word), left)

        if self.words <= MAX_WORDS:
            return body(self.builder, bits, n.cast(64))
        return self.builder.call_outlined(f"nth{self.words}", body, bits, n.cast(64))

    @contextmanager
    def for_each(self, bits: Value) -> Iterator[Value]:
        if bits.only_member is not None:
            yield bits.only_member
            return
        builder = self.builder
        if bits.const == self.full:
            with builder.for_range(self.width) as number:
                yield number
            return
        word_ops = BitSetOps(builder, 64)
        with (
            word_ops.for_each(self._filled_words(bits)) if self.words <= 64 else builder.for_range(self.words) as index,
            word_ops.for_each(builder.load(bits, index)) as member,
        ):
            yield index * 64 + member

    def _filled_words(self, bits: Value) -> Value:
        """A mask with a bit for each word that has a member. There must be at most 64 words."""

        def body(builder: FunctionBuilder, bits: Value) -> Value:
            mask = Variable(builder, 0)

            def visit(first: Value, count: int) -> None:
                mask.set(mask.get() | Words.load(builder, bits, first, count).nonzero() << first)

            self._for_each_vector(builder, visit)
            return mask.get()

        if self.words <= FEW_WORDS:  # A vector load would wait for any word that was just stored.
            return self.builder.constant((1 << self.words) - 1)
        return self.builder.call_outlined(f"filled{self.words}", body, bits)

    def shift(self, bits: Value, by: int) -> Value:
        words, offset = divmod(by, 64)

        def body(builder: FunctionBuilder, result: Value, bits: Value) -> None:
            def word(index: Value) -> Value:
                inside = builder.compare("ult", index, self.words)
                return builder.select(inside, builder.load(bits, builder.select(inside, index, 0)), 0)

            with builder.for_range(self.words) as index:
                moved = word(index - words) << offset
                builder.store(result, index, moved | word(index - words - 1) >> 64 - offset if offset else moved)

        result = self.allocate()
        if self.words <= MAX_WORDS:
            whole = Words.load(self.builder, bits, 0, self.words)
            whole.moved(words).shifted_up(whole.moved(words + 1), self.builder.constant(offset)).store(result, 0)
        else:
            self.builder.call_outlined(f"shift{self.words}_{by}", body, result, bits)
        return result

    def shifter(self, bits: Value) -> Callable[[Value], Value]:
        """A function that is as `shift` of this set, by a distance known only at run time, plus 64 for each word."""
        builder, words = self.builder, self.words
        padded = builder.alloc_workspace(8 * (3 * words + 1))  # The words on both sides of the copy stay 0.
        builder.copy(builder.address(padded, words + 1), bits, self.dtype.size)

        def shifted(by: Value) -> Value:
            result, source = self.allocate(), builder.address(padded, builder.constant(2 * words) - (by >> 6))

            def visit(first: Value, count: int) -> None:
                lower, upper = (Words.load(builder, source, first + each, count) for each in (0, 1))
                upper.shifted_up(lower, by & 63).store(result, first)

            self._for_each_vector(builder, visit)
            return result

        return shifted

    def _map_words(self, name: str, combine: Callable[[Words, Words], Words], a: Value, b: Value) -> Value:
        def body(builder: FunctionBuilder, result: Value, *operands: Value) -> None:
            def visit(first: Value, count: int) -> None:
                combine(*(Words.load(builder, each, first, count) for each in operands)).store(result, first)

            self._for_each_vector(builder, visit)

        result = self.allocate()
        if self.words <= MAX_WORDS:
            body(self.builder, result, a, b)
        else:
            self.builder.call_outlined(f"{name}{self.words}", body, result, a, b)
        return result

    def _reduce_words(self, name: str, how: str, term: Callable[..., Words], *operands: Value) -> Value:
        """A term of each word of the operands, all combined by `add` or `or`."""

        def body(builder: FunctionBuilder, *operands: Value) -> Value:
            total = builder.alloca(f"<{MAX_WORDS} x i64>")
            Words.splat(builder.constant(0), MAX_WORDS).store(total, 0)

            def visit(first: Value, count: int) -> None:
                terms = term(*(Words.load(builder, each, first, count) for each in operands))
                so_far = Words.load(builder, total, 0, count)
                (so_far + terms if how == "add" else so_far | terms).store(total, 0)

            self._for_each_vector(builder, visit)
            return Words.load(builder, total, 0, MAX_WORDS).reduce(how)

        if self.words <= MAX_WORDS:
            return term(*(Words.load(self.builder, each, 0, self.words) for each in operands)).reduce(how)
        return self.builder.call_outlined(f"{name}{self.words}", body, *operands)

    def _for_each_vector(self, builder: FunctionBuilder, visit: Callable[[Value, int], None]) -> None:
        """Call `visit` with the first word of each vector, and its count of words."""
        whole, rest = divmod(self.words, MAX_WORDS)
        _repeat(builder, whole, lambda index: visit(index * MAX_WORDS, MAX_WORDS))
        if rest:
            visit(builder.constant(whole * MAX_WORDS), rest)


def _repeat(builder: FunctionBuilder, times: int, visit: Callable[[Value], None]) -> None:
    """A loop over the numbers below `times`, unrolled if it is short."""
    if times <= MAX_UNROLLED:
        for index in range(times):
            visit(builder.constant(index))
    else:
        with builder.for_range(times) as number:
            visit(number)


def _locate(builder: FunctionBuilder, last: int, size: Callable[[Value], Value], n: Value) -> tuple[Value, Value]:
    """Which of the parts from 0 to `last` holds the n-th member, and the member's place in that part."""
    rest, part, left = Variable(builder, n), Variable(builder, 0), Variable(builder, n)

    def visit(index: Value) -> None:
        rest.set(now := rest.get() - size(index))
        part.set(part.get() + ~(now < 0))
        left.set(builder.select(now < 0, left.get(), now))

    _repeat(builder, last, visit)
    return part.get(), left.get()
