"""The state vector in machine code: packed as bytes between calls, and as separate fields while a kernel runs."""

from __future__ import annotations

import struct
import sys
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from ..core.expressions import Field
from ..core.program import Program
from .builder import WORD, FunctionBuilder, IntType
from .values import Operand, Value
from .vectors import MAX_LANES, lanes_for

BLOCK_TYPE = IntType(4, signed=True)


def int_type_of(field: Field) -> IntType:
    """The smallest type for a field's cells. It includes 0, which a dead local holds whatever its bounds."""
    if field.width:
        return IntType.smallest(0, (1 << field.width) - 1)
    return IntType.smallest(min(0, field.low, *field.initial), max(0, field.high, *field.initial))


def _struct_format(dtype: IntType) -> str:
    if dtype.size > 8:
        return f"{dtype.size}s"
    letter = {1: "b", 2: "h", 4: "i", 8: "q"}[dtype.size]
    return letter if dtype.signed else letter.upper()


class PackedLayout:
    """A state vector as `size` bytes, a multiple of 8: its block, then its fields. Equal states have equal bytes."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.offsets: dict[Field, int] = {}
        self.used = BLOCK_TYPE.size
        for field in program.fields:
            self.offsets[field] = self.used
            self.used += int_type_of(field).size * len(field.initial)
        self.size = -(-self.used // 8) * 8
        self._dtypes = [
            BLOCK_TYPE,
            *(dtype for field in program.fields for dtype in [int_type_of(field)] * len(field.initial)),
        ]
        self._struct = struct.Struct("=" + "".join(map(_struct_format, self._dtypes)))
        self._wide_cells = [cell for cell, dtype in enumerate(self._dtypes) if dtype.size > 8]

    def pack(self, position: tuple[int, ...]) -> bytes:
        """The bytes of one of the reference interpreter's state vectors."""
        parts = [dtype.pack([value]) for dtype, value in zip(self._dtypes, position, strict=True)]
        return b"".join(parts).ljust(self.size, b"\0")

    def unpack(self, data: bytes) -> tuple[int, ...]:
        """The reference interpreter's state vector for some bytes."""
        position = list(self._struct.unpack_from(data))
        for cell in self._wide_cells:
            position[cell] = int.from_bytes(position[cell], sys.byteorder)
        return tuple(position)


class FieldMemory:
    """The fields of the game that a function is playing, allocated separately so that LLVM can keep them in registers.

    Loads and stores are remembered in the CSE cache under the field's version, which each store changes. So a loop that
    stores must begin with `invalidate`.
    """

    def __init__(self, builder: FunctionBuilder, program: Program) -> None:
        self.builder, self.program = builder, program
        self.versions: dict[Field, int] = {}
        self._last_version = 0
        self._locations: dict[Field, tuple[Value, IntType]] = {}

    @cached_property
    def packing(self) -> PackedLayout:
        return PackedLayout(self.program)

    def argument(self, field: Field) -> Value:
        """What to pass to a function that reads a field: its value, or the address of its cells."""
        return self.load(field) if len(field.initial) == 1 else self.location(field)[0]

    def receive(self, field: Field, parameter: Value) -> None:
        """Take a field from what a caller's `argument` gave."""
        if len(field.initial) == 1:
            self.store(field, 0, parameter)
        else:
            self._locations[field] = parameter, int_type_of(field)

    def load(self, field: Field, index: Operand = 0) -> Value:
        key = self._key(field, index)
        if key not in self.builder.cse_cache:
            address, dtype = self.location(field)
            self.builder.cse_cache[key] = self.builder.load(address, index, dtype)
        value: Value = self.builder.cse_cache[key]
        return value

    def store(self, field: Field, index: Operand, value: Value) -> None:
        address, dtype = self.location(field)
        self.builder.store(address, index, value, dtype)
        self.invalidate([field])
        if dtype.size <= 16:
            self.assume(field, index, value)

    def assume(self, field: Field, index: Operand, value: Value) -> None:
        """Record the value that a cell is known to hold at this line."""
        self.builder.cse_cache[self._key(field, index)] = value

    def known_constant(self, field: Field) -> int | None:
        """The number in a one-cell field, if it is a compile-time constant at this line."""
        value: Value | None = self.builder.cse_cache.get(self._key(field, 0))
        return None if value is None else value.signed

    def invalidate(self, fields: Iterable[Field] | None = None) -> None:
        """Drop the cached values of some fields, or of all."""
        self.versions.update(dict.fromkeys(self._locations if fields is None else fields, self.new_version()))

    def new_version(self) -> int:
        """An unused number for `versions`."""
        self._last_version += 1
        return self._last_version

    def reset(self, cells: Mapping[Field, Sequence[int]] | None = None) -> None:
        """Store the initial value of every field of the state vector, or else the values given."""
        for field, values in (cells or {field: field.initial for field in self.program.fields}).items():
            address, dtype = self.location(field)
            if len(values) == 1 and dtype.size <= 16:
                self.store(field, 0, self.builder.constant(values[0], max(64, 8 * dtype.size)))
            elif values:
                self.builder.copy(address, self.builder.table(dtype.pack(values)), dtype.size * len(values))
                self.invalidate([field])

    @contextmanager
    def shadowing(self, copied: Sequence[Field], private: Sequence[Field]) -> Iterator[None]:
        """The code written inside works on copies of some fields, and on others that start at their initial values."""
        versions, self.versions = self.versions, self.versions.copy()
        originals = {field: self.location(field) for field in copied}
        for field, (source, dtype) in originals.items():
            value = self.load(field) if len(field.initial) == 1 else None
            del self._locations[field]
            if value is None:
                self.builder.copy(self.location(field)[0], source, dtype.size * len(field.initial))
                self.invalidate([field])
            else:
                self.store(field, 0, value)
        if private:
            self.reset({field: field.initial for field in private})
        yield
        self._locations.update(originals)
        self.versions = versions

    def unpack_from(self, position: Value) -> Value:
        """Load every field from the packed state at an address, and return its block."""
        for field, offset in self.packing.offsets.items():
            source, dtype = self.builder.address(position, offset, 1), int_type_of(field)
            if len(field.initial) == 1:
                self.store(field, 0, self.builder.load(source, 0, dtype))
            else:
                self.builder.copy(self.location(field)[0], source, dtype.size * len(field.initial))
                self.invalidate([field])
        return self.builder.load(position, 0, BLOCK_TYPE)

    def pack_into(self, position: Value, block: Operand, live: Collection[Field] = ()) -> None:
        """Pack the state at an address. Locals that are not `live` are written as 0."""
        builder = self.builder
        builder.store(position, self.packing.size // 8 - 1, 0)
        builder.store(position, 0, block, BLOCK_TYPE)
        for field, offset in self.packing.offsets.items():
            target, dtype = builder.address(position, offset, 1), int_type_of(field)
            if field in self.program.locals and field not in live:
                builder.copy(target, builder.table(bytes(dtype.size)), dtype.size)
            elif len(field.initial) == 1:
                builder.store(target, 0, self.load(field), dtype)
            else:
                builder.copy(target, self.location(field)[0], dtype.size * len(field.initial))

    def _key(self, field: Field, index: Operand) -> Hashable:
        return field, self.versions.get(field, 0), str(index) if isinstance(index, int) else index.ref

    def location(self, field: Field) -> tuple[Value, IntType]:
        """The address and type of a field's cells. Arrays are padded, so a vector can be loaded from any cell."""
        if field not in self._locations:
            dtype = int_type_of(field)
            if len(field.initial) == 1 and dtype.size <= 16:
                dtype = dtype if dtype.size == 16 else WORD
                self._locations[field] = self.builder.alloca(f"i{8 * dtype.size}"), dtype
            else:
                spare = 0 if field.width else min(lanes_for(len(field.initial)) + 8, MAX_LANES) * dtype.size
                self._locations[field] = self.builder.alloc(dtype.size * len(field.initial), spare), dtype
        return self._locations[field]
