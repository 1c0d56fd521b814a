"""SIMD vectors of 64-bit words, for bit sets that are too wide for integer registers."""

from __future__ import annotations

from dataclasses import dataclass

from .builder import FunctionBuilder
from .values import Operand, Value

MAX_WORDS = 8  # In one vector. LLVM splits it where the processor's registers are narrower.


@dataclass(frozen=True)
class Words:
    """`count` words. The operators work word by word."""

    builder: FunctionBuilder
    ref: str
    count: int

    @staticmethod
    def load(builder: FunctionBuilder, base: Value, first: Operand, count: int) -> Words:
        loaded = builder.write(f"load <{count} x i64>, {builder.address(base, first)}, align 1", 64)
        return Words(builder, loaded.ref, count)

    @staticmethod
    def splat(value: Value, count: int) -> Words:
        builder, kind = value.builder, f"<{count} x i64>"
        assert isinstance(builder, FunctionBuilder)
        if value.const is not None:
            return Words(builder, f"splat ({value.cast(64)})", count)
        first = builder.write_pure(f"insertelement {kind} poison, {value.cast(64)}, i64 0", 64)
        every = f"shufflevector {kind} {first.ref}, {kind} poison, <{count} x i32> zeroinitializer"
        return Words(builder, builder.write_pure(every, 64).ref, count)

    def store(self, base: Value, first: Operand) -> None:
        self.builder.lines.append(f"store {self}, {self.builder.address(base, first)}, align 1")

    def __str__(self) -> str:
        return f"<{self.count} x i64> {self.ref}"

    def __and__(self, other: Words) -> Words:
        return self._pure(f"and {self}, {other.ref}")

    def __or__(self, other: Words) -> Words:
        return self._pure(f"or {self}, {other.ref}")

    def __xor__(self, other: Words) -> Words:
        return self._pure(f"xor {self}, {other.ref}")

    def __add__(self, other: Words) -> Words:
        return self._pure(f"add {self}, {other.ref}")

    def __invert__(self) -> Words:
        return self._pure(f"xor {self}, splat (i64 -1)")

    def moved(self, by: int) -> Words:
        """Each word so many places higher, with 0 in the places left empty."""
        picks = (place - by if 0 <= place - by < self.count else self.count for place in range(self.count))
        listed = f"<{self.count} x i32> <{', '.join(f'i32 {pick}' for pick in picks)}>"
        return self._pure(f"shufflevector {self}, <{self.count} x i64> zeroinitializer, {listed}")

    def shifted_up(self, lower: Words, by: Value) -> Words:
        """A funnel shift: each word shifted left by less than 64, and filled from the top of that word of `lower`."""
        kind, name = f"<{self.count} x i64>", f"llvm.fshl.v{self.count}i64"
        self.builder.module.declarations.add(f"declare {kind} @{name}({kind}, {kind}, {kind})")
        return self._pure(f"call {kind} @{name}({self}, {lower}, {Words.splat(by, self.count)})")

    def counts(self) -> Words:
        """The population count of each word."""
        kind, name = f"<{self.count} x i64>", f"llvm.ctpop.v{self.count}i64"
        self.builder.module.declarations.add(f"declare {kind} @{name}({kind})")
        return self._pure(f"call {kind} @{name}({self})")

    def reduce(self, how: str) -> Value:
        """All the words combined by `add` or `or`."""
        name = f"llvm.vector.reduce.{how}.v{self.count}i64"
        self.builder.module.declarations.add(f"declare i64 @{name}(<{self.count} x i64>)")
        return self.builder.write_pure(f"call i64 @{name}({self})", 64)

    def nonzero(self) -> Value:
        """A mask with a bit for each word that is not 0."""
        truths = self.builder.write_pure(f"icmp ne {self}, zeroinitializer", 64)
        return self.builder.write_pure(f"bitcast <{self.count} x i1> {truths.ref} to i{self.count}", self.count).cast(
            64
        )

    def _pure(self, instruction: str) -> Words:
        return Words(self.builder, self.builder.write_pure(instruction, 64).ref, self.count)
