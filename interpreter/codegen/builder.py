"""Builds an LLVM module as text: functions with structured control flow, memory access and constant tables."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from .jit import CompiledModule, Effort, Target
from .values import POINTER, InstructionBuilder, Operand, Value, type_of

MAX_STACK_BYTES = 2048  # Threads' stacks are small on some systems, so the rest goes in the workspace.


@dataclass(frozen=True)
class IntType:
    """The size in bytes and the signedness of an integer in memory. One over 16 bytes is handled by address."""

    size: int
    signed: bool = False

    @classmethod
    def smallest(cls, low: int, high: int) -> IntType:
        """The smallest type for the numbers from `low` to `high`, or for sets no greater than `high`."""
        bits = max(high.bit_length(), (~low).bit_length()) + 1 if low < 0 else high.bit_length()
        return cls(next((size for size in (1, 2, 4) if bits <= 8 * size), -(-bits // 64) * 8), low < 0)

    def pack(self, values: Iterable[int]) -> bytes:
        return b"".join(value.to_bytes(self.size, sys.byteorder, signed=self.signed) for value in values)


WORD = IntType(8, signed=True)


class Module:
    """A compilation unit. Callers pass each entry point a zeroed workspace of `workspace_size` bytes."""

    def __init__(self, target: Target | None = None) -> None:
        self.target = target or Target.host()
        self.functions: dict[str, FunctionBuilder] = {}
        self.declarations: set[str] = set()
        self.workspace_size = 0
        self._tables: dict[bytes, str] = {}

    def add_entry(self, name: str, *parameters: int) -> FunctionBuilder:
        """Add a function for Python to call. It takes the workspace, then `parameters` (widths in bits)."""
        builder = self.functions[name] = FunctionBuilder(self, f"i64 @{name}", (POINTER, *parameters), "noalias")
        builder.workspace, *builder.parameters = builder.parameters
        return builder

    def table(self, data: bytes) -> str:
        """The name of a global constant that holds these bytes."""
        return self._tables.setdefault(data, f"@t{len(self._tables)}")

    def compile(self, is_hot: bool = True) -> CompiledModule:
        """See `Effort.for_size` for `is_hot`."""
        effort = Effort.for_size(max(len(each.lines) for each in self.functions.values()), is_hot)
        return CompiledModule(str(self), self.target, self.workspace_size, effort)

    def __str__(self) -> str:
        tables = [
            f'{name} = private constant [{len(data)} x i8] c"{chr(92) + data.hex(chr(92))}", align 16'
            for data, name in self._tables.items()
        ]
        return "\n".join([*sorted(self.declarations), *tables, *map(str, self.functions.values())])


class Variable:
    """A mutable scalar: an `alloca`, which LLVM promotes to a register."""

    def __init__(self, builder: FunctionBuilder, start: Operand | None = None, bits: int = 64) -> None:
        self._builder, self._bits = builder, bits
        self._address = builder.alloca(type_of(bits))
        if start is not None:
            self.set(start)

    def get(self) -> Value:
        return self._builder.write(f"load {type_of(self._bits)}, {self._address}", self._bits)

    def set(self, value: Operand) -> None:
        self._builder.lines.append(f"store {self._builder.value(value, self._bits)}, {self._address}")


class FunctionBuilder(InstructionBuilder):
    """Builds one function. Lines written after a jump are unreachable until `start_block` is called."""

    workspace: Value

    def __init__(
        self, module: Module, head: str, parameters: Sequence[int], first_attributes: str = "", attributes: str = ""
    ) -> None:
        super().__init__()
        self.module, self.label = module, "entry"
        self.parameters = [Value(self, f"%p{n}", bits) for n, bits in enumerate(parameters)]
        listed = ", ".join(
            f"{type_of(p.bits)} {'' if n else first_attributes} {p.ref}" for n, p in enumerate(self.parameters)
        )
        self._head = [f"define {head}({listed}) nounwind {attributes} {{", "entry:"]
        self._stack = 0

    def __str__(self) -> str:
        return "\n".join([*self._head, *self.lines, "unreachable", "}"])

    def intrinsic(self, name: str, bits: int, *arguments: Value) -> Value:
        """Call one of LLVM's pure intrinsics."""
        self.module.declarations.add(f"declare i{bits} @llvm.{name}({', '.join(type_of(a.bits) for a in arguments)})")
        return self.write_pure(f"call i{bits} @llvm.{name}({', '.join(map(str, arguments))})", bits)

    def call_outlined(self, name: str, body: Callable[..., Operand | None], *arguments: Value) -> Value:
        """Call a helper function, which `body(builder, *parameters)` writes on first use. It has no workspace."""
        if name not in self.module.functions:
            builder = FunctionBuilder(
                self.module, f"internal i64 @{name}", [each.bits for each in arguments], attributes="noinline"
            )
            self.module.functions[name] = builder
            result = body(builder, *builder.parameters)
            builder.ret(0 if result is None else result)
        return self.write(f"call i64 @{name}({', '.join(map(str, arguments))})", 64)

    def start_block(self, label: str) -> None:
        """Start the basic block of a label from `new_name`. The previous block must have been terminated."""
        self.lines.append(f"{label}:")
        self.label = label

    def jump(self, label: str) -> None:
        self.lines.append(f"br label %{label}")

    def branch(self, test: Value, then: str, otherwise: str, rare: bool = False) -> None:
        weights = ', !prof !{!"branch_weights", i32 1, i32 2000}' if rare else ""
        self.lines.append(f"br {test.as_bool()}, label %{then}, label %{otherwise}{weights}")

    def switch(self, value: Value, labels: dict[int, str]) -> None:
        """Jump to the label of a value, which must have one."""
        *cases, (_, last) = labels.items()
        listed = " ".join(f"{self.constant(number)}, label %{label}" for number, label in cases)
        self.lines.append(f"switch {value.cast(64)}, label %{last} [{listed}]")

    def ret(self, result: Operand) -> None:
        """Return from the function."""
        self.lines.append(f"ret {self.value(result)}")

    def jump_if(self, test: Value, label: str, rare: bool = False) -> None:
        if test.const != 0:
            next_block = self.new_name()
            self.branch(test, label, next_block, rare)
            self.start_block(next_block)

    @contextmanager
    def cse_scope(self) -> Iterator[None]:
        """Restore the CSE cache on leaving, since the code inside does not dominate what follows."""
        cse_cache = self.cse_cache.copy()
        yield
        self.cse_cache = cse_cache

    @contextmanager
    def if_then(self, test: Value, rare: bool = False) -> Iterator[None]:
        """The code written inside runs only if `test` holds. It may jump away."""
        inside, after = self.new_name(), self.new_name()
        self.branch(test, inside, after, rare)
        self.start_block(inside)
        with self.cse_scope():
            yield
        self.jump(after)
        self.start_block(after)

    def if_else(
        self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value], rare: bool = False
    ) -> Value:
        """A conditional expression with a branch and a phi, so only one arm is evaluated."""
        if test.const is not None:
            return then() if test.const else otherwise()
        labels, after, arms = (self.new_name(), self.new_name()), self.new_name(), []
        self.branch(test, *labels, rare)
        for label, arm in zip(labels, (then, otherwise), strict=True):
            self.start_block(label)
            with self.cse_scope():
                value = arm()
                value = value.cast(64) if value.bits == 1 else value
            arms.append(f"[{value.ref}, %{self.label}]")
            self.jump(after)
        self.start_block(after)
        return self.write(f"phi {type_of(value.bits)} {', '.join(arms)}", value.bits)

    @contextmanager
    def loop(self) -> Iterator[str]:
        """Repeat the code written inside until it jumps to the label that this yields."""
        again, done = self.new_name(), self.new_name()
        self.jump(again)
        self.start_block(again)
        with self.cse_scope():
            yield done
        self.jump(again)
        self.start_block(done)

    @contextmanager
    def for_range(self, limit: Operand) -> Iterator[Value]:
        """Repeat the code written inside for each number from 0 to below `limit`."""
        counter = Variable(self, 0)
        with self.loop() as done:
            number = counter.get()
            self.jump_if(~(number < limit), done)
            yield number
            counter.set(number + 1)

    def alloca(self, kind: str) -> Value:
        """The address of a stack slot for an LLVM type."""
        ref = "%" + self.new_name()
        self._head.append(f"{ref} = alloca {kind}, align 16")
        return Value(self, ref, POINTER)

    def alloc(self, size: int, spare: int = 0) -> Value:
        """The address of `size + spare` uninitialised bytes: on the stack if small, and else in the workspace."""
        if size <= 256 and self._stack + size <= MAX_STACK_BYTES:
            self._stack += size
            return self.alloca(f"[{size + spare} x i8]")
        return self.alloc_workspace(size + spare)

    def alloc_workspace(self, size: int) -> Value:
        """The address of `size` bytes of the workspace."""
        ref = "%" + self.new_name()
        self._head.append(f"{ref} = getelementptr inbounds i8, {self.workspace}, i64 {self.module.workspace_size}")
        self.module.workspace_size += -(-size // 16) * 16
        return Value(self, ref, POINTER)

    def table(self, data: bytes) -> Value:
        """The address of constant bytes."""
        return Value(self, self.module.table(data), POINTER)

    def look_up(self, table: Sequence[int], index: Value) -> Value:
        """An entry in a constant table of numbers."""
        low, high = min(table), max(table)
        if index.const is not None or low == high:
            return self.constant(table[index.const or 0])
        dtype = IntType.smallest(low, high)
        return self.load(self.table(dtype.pack(table)), index, dtype)

    def address(self, base: Value, index: Operand, size: int = 8) -> Value:
        """The address of an element in an array of `size`-byte elements."""
        index = self.value(index)
        if index.const == 0:
            return base
        return self.write_pure(f"getelementptr inbounds [{size} x i8], {base}, {index}", POINTER)

    def load(self, base: Value, index: Operand = 0, dtype: IntType = WORD) -> Value:
        address, bits = self.address(base, index, dtype.size), 8 * dtype.size
        if dtype.size > 16:
            return Value(self, address.ref, POINTER)
        fetch = self.write_pure if base.ref.startswith("@") else self.write
        return fetch(f"load i{bits}, {address}, align 1", bits).cast(max(bits, 64), dtype.signed)

    def store(self, base: Value, index: Operand, value: Operand, dtype: IntType = WORD) -> None:
        address = self.address(base, index, dtype.size)
        if dtype.size > 16 and isinstance(value, Value):
            self.copy(address, value, dtype.size)
        else:
            self.lines.append(f"store {self.value(value, 8 * dtype.size)}, {address}, align 1")

    def increment(self, base: Value, index: Operand, amount: Operand = 1, dtype: IntType = WORD) -> None:
        self.store(base, index, self.load(base, index, dtype) + amount, dtype)

    def copy(self, to: Value, source: Value, size: Operand) -> None:
        self.module.declarations.add("declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)")
        self.lines.append(f"call void @llvm.memmove.p0.p0.i64({to}, {source}, {self.value(size)}, i1 0)")
