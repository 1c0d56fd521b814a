"""Prints the table of speed targets of docs/speed.md: python tests/benchmarks/targets.py [NAME...]

A NAME keeps the rows whose names contain it. The rows are the `ROWS` of each `targets_*.py` in this folder.
"""

import argparse
from importlib import import_module

from measuring import HERE, Unavailable, rounded, table

from rulesrun.interpreter.codegen.jit import Target


def cells(row):
    def shown(number):
        return "" if number is None else f"{rounded(number)}{row.unit}"

    try:
        found = row.run()
        short = row.floor is not None and (found > row.floor if row.at_most else found < row.floor)
        result = shown(found) + " (misses the floor)" * short
    except Unavailable as missing:
        result = f"not measured: {missing}"
    return [row.measure, result, f"{'at most ' * row.at_most}{shown(row.floor)}", shown(row.goal)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--list", action="store_true", help="print the rows' names, and measure nothing")
    asked = parser.parse_args()
    rows = [row for path in sorted(HERE.glob("targets_*.py")) for row in import_module(path.stem).ROWS]
    for name in asked.names:
        if not any(name in row.name for row in rows):
            parser.error(f"no row's name contains {name!r}; --list prints them")
    rows = [row for row in rows if not asked.names or any(name in row.name for name in asked.names)]
    if asked.list:
        table(["Name", "Measure"], ([row.name, row.measure] for row in rows))
    else:
        print(f"Processor: {Target.host().cpu}")
        table(["Measure", "Result", "Floor", "Goal"], map(cells, rows))


if __name__ == "__main__":
    main()
