"""A module of LLVM's text: its functions, their control flow and memory, and its constant tables."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from .jit import Compiled, Target
from .values import POINTER, Instructions, Operand, Value, type_of

STACK_BYTES = 2048  # Threads' stacks are small on some systems, so the rest goes in the workspace.


@dataclass(frozen=True)
class Cell:
    """How a value is kept in memory. One of more than 16 bytes is handled by its address."""

    size: int
    signed: bool = False

    @classmethod
    def holding(cls, low: int, high: int) -> Cell:
        """The smallest cell for the numbers from `low` to `high`, or for sets no greater than `high`."""
        bits = max(high.bit_length(), (~low).bit_length()) + 1 if low < 0 else high.bit_length()
        return cls(next((size for size in (1, 2, 4) if bits <= 8 * size), -(-bits // 64) * 8), low < 0)

    def pack(self, values: Iterable[int]) -> bytes:
        return b"".join(value.to_bytes(self.size, sys.byteorder, signed=self.signed) for value in values)


WORD = Cell(8, signed=True)


class Module:
    """What is compiled at once. Callers hand each entry point a zeroed workspace of `workspace` bytes."""

    def __init__(self, target: Target | None = None) -> None:
        self.target = target or Target.host()
        self.functions: dict[str, Code] = {}
        self.declarations: set[str] = set()
        self.workspace = 0
        self._tables: dict[bytes, str] = {}

    def entry(self, name: str, *parameters: int) -> Code:
        """A function for Python to call. It takes the workspace and `parameters` (their bits), and gives a number."""
        code = self.functions[name] = Code(self, f"i64 @{name}", (POINTER, *parameters), "noalias")
        code.workspace, *code.parameters = code.parameters
        return code

    def table(self, data: bytes) -> str:
        """The name of a constant that holds these bytes."""
        return self._tables.setdefault(data, f"@t{len(self._tables)}")

    def compiled(self) -> Compiled:
        return Compiled(str(self), self.target, self.workspace)

    def __str__(self) -> str:
        tables = [
            f'{name} = private constant [{len(data)} x i8] c"{chr(92) + data.hex(chr(92))}", align 16'
            for data, name in self._tables.items()
        ]
        return "\n".join([*sorted(self.declarations), *tables, *map(str, self.functions.values())])


class Variable:
    """A value that changes as the code runs. LLVM keeps it in a register."""

    def __init__(self, code: Code, start: Operand | None = None, bits: int = 64) -> None:
        self._code, self._bits = code, bits
        self._place = code.local(type_of(bits))
        if start is not None:
            self.set(start)

    def get(self) -> Value:
        return self._code.write(f"load {type_of(self._bits)}, {self._place}", self._bits)

    def set(self, value: Operand) -> None:
        self._code.lines.append(f"store {self._code.value(value, self._bits)}, {self._place}")


class Code(Instructions):
    """One function. A line after a jump is never reached, unless a label has been placed between them."""

    workspace: Value

    def __init__(self, module: Module, head: str, parameters: Sequence[int], first: str = "", traits: str = "") -> None:
        super().__init__()
        self.module, self.label = module, "entry"
        self.parameters = [Value(self, f"%p{n}", bits) for n, bits in enumerate(parameters)]
        listed = ", ".join(f"{type_of(p.bits)} {'' if n else first} {p.ref}" for n, p in enumerate(self.parameters))
        self._head = [f"define {head}({listed}) nounwind {traits} {{", "entry:"]
        self._stack = 0

    def __str__(self) -> str:
        return "\n".join([*self._head, *self.lines, "unreachable", "}"])

    def intrinsic(self, name: str, bits: int, *arguments: Value) -> Value:
        """The result of one of LLVM's pure functions."""
        self.module.declarations.add(f"declare i{bits} @llvm.{name}({', '.join(type_of(a.bits) for a in arguments)})")
        return self.pure(f"call i{bits} @llvm.{name}({', '.join(map(str, arguments))})", bits)

    def outlined(self, name: str, body: Callable[..., Operand | None], *arguments: Value) -> Value:
        """Call a function that the module holds once, written by `body(code, *parameters)`. It has no workspace."""
        if name not in self.module.functions:
            code = Code(self.module, f"internal i64 @{name}", [each.bits for each in arguments], traits="noinline")
            self.module.functions[name] = code
            result = body(code, *code.parameters)
            code.give(0 if result is None else result)
        return self.write(f"call i64 @{name}({', '.join(map(str, arguments))})", 64)

    def place(self, label: str) -> None:
        """Go on writing at a label, which came from `name`. What was written last must have ended in a jump."""
        self.lines.append(f"{label}:")
        self.label = label

    def jump(self, label: str) -> None:
        self.lines.append(f"br label %{label}")

    def branch(self, test: Value, then: str, otherwise: str, rare: bool = False) -> None:
        weights = ', !prof !{!"branch_weights", i32 1, i32 2000}' if rare else ""
        self.lines.append(f"br {test.truth()}, label %{then}, label %{otherwise}{weights}")

    def switch(self, value: Value, labels: dict[int, str]) -> None:
        """Jump to the label of a number, which is sure to have one."""
        *cases, (_, last) = labels.items()
        listed = " ".join(f"{self.constant(number)}, label %{label}" for number, label in cases)
        self.lines.append(f"switch {value.to(64)}, label %{last} [{listed}]")

    def give(self, result: Operand) -> None:
        """Return from the function."""
        self.lines.append(f"ret {self.value(result)}")

    def leave_if(self, test: Value, label: str, rare: bool = False) -> None:
        if test.const != 0:
            onward = self.name()
            self.branch(test, label, onward, rare)
            self.place(onward)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Forget afterwards what is worked out inside, as it will not have been on every path."""
        facts = self.facts.copy()
        yield
        self.facts = facts

    @contextmanager
    def when(self, test: Value, rare: bool = False) -> Iterator[None]:
        """What is written inside runs only if `test` holds. It may jump away."""
        inside, after = self.name(), self.name()
        self.branch(test, inside, after, rare)
        self.place(inside)
        with self.scope():
            yield
        self.jump(after)
        self.place(after)

    def either(
        self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value], rare: bool = False
    ) -> Value:
        """One value or the other, working out only that one."""
        if test.const is not None:
            return then() if test.const else otherwise()
        labels, after, arms = (self.name(), self.name()), self.name(), []
        self.branch(test, *labels, rare)
        for label, arm in zip(labels, (then, otherwise), strict=True):
            self.place(label)
            with self.scope():
                value = arm()
                value = value.to(64) if value.bits == 1 else value
            arms.append(f"[{value.ref}, %{self.label}]")
            self.jump(after)
        self.place(after)
        return self.write(f"phi {type_of(value.bits)} {', '.join(arms)}", value.bits)

    @contextmanager
    def loop(self) -> Iterator[str]:
        """Repeat what is written inside, until it jumps to the label that this gives."""
        again, done = self.name(), self.name()
        self.jump(again)
        self.place(again)
        with self.scope():
            yield done
        self.jump(again)
        self.place(done)

    @contextmanager
    def counting(self, limit: Operand) -> Iterator[Value]:
        """Repeat what is written inside for each number from 0 to below `limit`."""
        counter = Variable(self, 0)
        with self.loop() as done:
            number = counter.get()
            self.leave_if(~(number < limit), done)
            yield number
            counter.set(number + 1)

    def local(self, kind: str) -> Value:
        """The address of room on the stack for one of LLVM's types."""
        ref = "%" + self.name()
        self._head.append(f"{ref} = alloca {kind}, align 16")
        return Value(self, ref, POINTER)

    def room(self, size: int, spare: int = 0) -> Value:
        """The address of so many bytes and some to spare, not cleared. Small ones may end up in registers."""
        if size <= 256 and self._stack + size <= STACK_BYTES:
            self._stack += size
            return self.local(f"[{size + spare} x i8]")
        return self.reserve(size + spare)

    def reserve(self, size: int) -> Value:
        """The address of so many bytes of the workspace."""
        ref = "%" + self.name()
        self._head.append(f"{ref} = getelementptr inbounds i8, {self.workspace}, i64 {self.module.workspace}")
        self.module.workspace += -(-size // 16) * 16
        return Value(self, ref, POINTER)

    def table(self, data: bytes) -> Value:
        """The address of constant bytes."""
        return Value(self, self.module.table(data), POINTER)

    def look_up(self, table: Sequence[int], index: Value) -> Value:
        """An entry in a constant table of numbers."""
        low, high = min(table), max(table)
        if index.const is not None or low == high:
            return self.constant(table[index.const or 0])
        cell = Cell.holding(low, high)
        return self.load(self.table(cell.pack(table)), index, cell)

    def address(self, base: Value, index: Operand, size: int = 8) -> Value:
        """Where a cell lies, in a run of cells of `size` bytes."""
        index = self.value(index)
        if index.const == 0:
            return base
        return self.pure(f"getelementptr inbounds [{size} x i8], {base}, {index}", POINTER)

    def load(self, base: Value, index: Operand = 0, cell: Cell = WORD) -> Value:
        address, bits = self.address(base, index, cell.size), 8 * cell.size
        if cell.size > 16:
            return Value(self, address.ref, POINTER)
        fetch = self.pure if base.ref.startswith("@") else self.write
        return fetch(f"load i{bits}, {address}, align 1", bits).to(max(bits, 64), cell.signed)

    def store(self, base: Value, index: Operand, value: Operand, cell: Cell = WORD) -> None:
        address = self.address(base, index, cell.size)
        if cell.size > 16 and isinstance(value, Value):
            self.copy(address, value, cell.size)
        else:
            self.lines.append(f"store {self.value(value, 8 * cell.size)}, {address}, align 1")

    def increase(self, base: Value, index: Operand, amount: Operand = 1, cell: Cell = WORD) -> None:
        self.store(base, index, self.load(base, index, cell) + amount, cell)

    def copy(self, to: Value, source: Value, size: Operand) -> None:
        self.module.declarations.add("declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)")
        self.lines.append(f"call void @llvm.memmove.p0.p0.i64({to}, {source}, {self.value(size)}, i1 0)")
