"""Where a program records its measures, and the bins of their histograms. Both engines use these.

The bins are those of an HDR histogram: a value is kept exactly up to 1,023, and beyond that to ten binary digits.
"""

from __future__ import annotations

from typing import NamedTuple

from ..core.expressions import Field
from ..core.program import MEASURED, Program

DIGITS = 10
BINS_A_DOUBLING = 1 << DIGITS - 1
BINS = 2 * BINS_A_DOUBLING * (34 - DIGITS)  # For 32 bits. The odd bins are for values below 0.


class MeasureSite(NamedTuple):
    """`measure` is a place in `measure_names`, and `cell` is where the value is stored."""

    measure: int
    cell: int


def measure_names(program: Program) -> list[str]:
    return list(dict.fromkeys(each.texts[0] for each in program.events if each.is_aside and each.name == "measure"))


def measure_sites(program: Program) -> dict[int, MeasureSite]:
    """By the index of the event."""
    names = measure_names(program)
    return {
        number: MeasureSite(names.index(each.texts[0]), int(each.texts[1]))
        for number, each in enumerate(program.events)
        if each.is_aside and each.name == "measure"
    }


def measured_field(program: Program) -> Field:
    return next(each for each in program.fields if each.name == MEASURED)


def bin_of(value: int) -> int:
    shift = max(abs(value).bit_length() - DIGITS, 0)
    return 2 * (shift * BINS_A_DOUBLING + (abs(value) >> shift)) + (value < 0)


def value_of(bin: int) -> int:
    """The value in a bin that is nearest to 0."""
    shift = max(bin // 2 // BINS_A_DOUBLING - 1, 0)
    return (bin // 2 - shift * BINS_A_DOUBLING << shift) * (-1 if bin % 2 else 1)
