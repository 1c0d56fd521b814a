"""Where a game is kept: packed positions in memory, and the cells that running code works in."""

from __future__ import annotations

import sys
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

from ..core.expressions import Field
from ..core.program import Program
from .builder import WORD, Cell, Code
from .values import Operand, Value
from .vectors import MOST_LANES, lanes_for

BLOCK = Cell(4, signed=True)


def cell_of(field: Field) -> Cell:
    """The smallest cell for a field's values. Dead locals are 0, whatever their bounds."""
    if field.width:
        return Cell.holding(0, (1 << field.width) - 1)
    return Cell.holding(min(0, field.low, *field.initial), max(0, field.high, *field.initial))


class Packing:
    """A position as `size` bytes, a multiple of 8: its block, then its fields. Equal positions have equal bytes."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.offsets: dict[Field, int] = {}
        self.used = BLOCK.size
        for field in program.fields:
            self.offsets[field] = self.used
            self.used += cell_of(field).size * len(field.initial)
        self.size = -(-self.used // 8) * 8
        self._cells = [BLOCK, *(cell for field in program.fields for cell in [cell_of(field)] * len(field.initial))]

    def pack(self, position: tuple[int, ...]) -> bytes:
        """From the reference interpreter's form."""
        parts = [cell.pack([value]) for cell, value in zip(self._cells, position, strict=True)]
        return b"".join(parts).ljust(self.size, b"\0")

    def unpack(self, data: bytes) -> tuple[int, ...]:
        """To the reference interpreter's form."""
        position, start = [], 0
        for cell in self._cells:
            position.append(int.from_bytes(data[start : start + cell.size], sys.byteorder, signed=cell.signed))
            start += cell.size
        return tuple(position)


class Cells:
    """The fields of the game that a function is playing, each by itself so that LLVM can keep it in registers.

    What is loaded or stored is remembered in `Code.facts` until the field's next store. So a loop that stores
    must begin with `forget`.
    """

    def __init__(self, code: Code, program: Program) -> None:
        self.code, self.program = code, program
        self.packing = Packing(program)
        self.versions: dict[Field, int] = {}
        self._stores = 0
        self._places: dict[Field, tuple[Value, Cell]] = {}

    def load(self, field: Field, index: Operand = 0) -> Value:
        key = self._key(field, index)
        if key not in self.code.facts:
            place, cell = self.place(field)
            self.code.facts[key] = self.code.load(place, index, cell)
        value: Value = self.code.facts[key]
        return value

    def store(self, field: Field, index: Operand, value: Value) -> None:
        place, cell = self.place(field)
        self.code.store(place, index, value, cell)
        self.forget([field])
        if cell.size <= 16:
            self.assume(field, index, value)

    def assume(self, field: Field, index: Operand, value: Value) -> None:
        """Note what a cell is known to hold here."""
        self.code.facts[self._key(field, index)] = value

    def known(self, field: Field) -> int | None:
        """The number in a one-cell field, if it is the same whenever the code gets here."""
        value: Value | None = self.code.facts.get(self._key(field, 0))
        return None if value is None else value.signed

    def forget(self, fields: Iterable[Field] | None = None) -> None:
        """Stop relying on what is known of some fields, or of all."""
        self.versions.update(dict.fromkeys(self._places if fields is None else fields, self.new_version()))

    def new_version(self) -> int:
        """A number for `versions` under which nothing is known."""
        self._stores += 1
        return self._stores

    def reset(self, cells: Mapping[Field, Sequence[int]] | None = None) -> None:
        """Give every field of the position its initial value, or some fields these."""
        for field, values in (cells or {field: field.initial for field in self.program.fields}).items():
            place, cell = self.place(field)
            if len(values) == 1 and cell.size <= 16:
                self.store(field, 0, self.code.constant(values[0], max(64, 8 * cell.size)))
            elif values:
                self.code.copy(place, self.code.table(cell.pack(values)), cell.size * len(values))
                self.forget([field])

    def read(self, position: Value) -> Value:
        """Take on the packed position at an address, and give its block."""
        for field, offset in self.packing.offsets.items():
            source, cell = self.code.address(position, offset, 1), cell_of(field)
            if len(field.initial) == 1:
                self.store(field, 0, self.code.load(source, 0, cell))
            else:
                self.code.copy(self.place(field)[0], source, cell.size * len(field.initial))
                self.forget([field])
        return self.code.load(position, 0, BLOCK)

    def write(self, position: Value, block: Operand, live: Collection[Field] = ()) -> None:
        """Pack the position at an address, with only the `live` locals."""
        code = self.code
        code.store(position, self.packing.size // 8 - 1, 0)
        code.store(position, 0, block, BLOCK)
        for field, offset in self.packing.offsets.items():
            target, cell = code.address(position, offset, 1), cell_of(field)
            if field in self.program.locals and field not in live:
                code.copy(target, code.table(bytes(cell.size)), cell.size)
            elif len(field.initial) == 1:
                code.store(target, 0, self.load(field), cell)
            else:
                code.copy(target, self.place(field)[0], cell.size * len(field.initial))

    def _key(self, field: Field, index: Operand) -> Hashable:
        return field, self.versions.get(field, 0), str(index) if isinstance(index, int) else index.ref

    def place(self, field: Field) -> tuple[Value, Cell]:
        """Where a field's cells lie. Vectors may be loaded from any of them, so there is room to spare after."""
        if field not in self._places:
            cell = cell_of(field)
            if len(field.initial) == 1 and cell.size <= 16:
                cell = cell if cell.size == 16 else WORD
                self._places[field] = self.code.local(f"i{8 * cell.size}"), cell
            else:
                spare = 0 if field.width else min(lanes_for(len(field.initial)) + 8, MOST_LANES) * cell.size
                self._places[field] = self.code.room(cell.size * len(field.initial), spare), cell
        return self._places[field]
