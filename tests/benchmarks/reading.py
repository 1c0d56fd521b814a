"""How the cost of `rulesrun check` grows with a rule file, and how soon one past a limit is refused.

Run: python tests/benchmarks/reading.py
"""

import gc
import time
import tracemalloc

from rulesrun.cli.checking import check_rule_file
from rulesrun.dsl import bundled, limits
from rulesrun.dsl.rulefile import RuleFile

RACE = """\
game "Race"
players 2
pieces pawn per player
counter coins per player = 0
die d6: 1 to 6
board:
    path track: 0 to {last}
    route forward: track
setup:
    move every pawn to track.0
turn:
    roll d6 as pips
    choose a space from your pawn going forward by pips
    move your pawn to the space
rule finish when a pawn lands on track.{last}:
    you win
"""
RULE = """\
rule toll_{0} when a pawn lands on a space where its number is {1}:
    if your coins > {0} and there is no pawn on track.{1} where it is not yours:
        subtract {0} from your coins
"""
LARGEST_BOARD = 101
LARGEST_FILE = max(len(path.read_text(encoding="utf-8")) for path in bundled.games().values())


def board(scale):
    return RACE.format(last=LARGEST_BOARD * scale - 1)


def rules(scale):
    count = LARGEST_FILE * scale // len(RULE)
    return board(1) + "".join(RULE.format(number, number % 100) for number in range(count))


def variant(scale):
    line = "extend setup:\n    do nothing\nchange board:\n    link chute: 48 -> 26\n"
    return 'variant "V" of "snakes"\n' + line * (LARGEST_FILE * scale // len(line))


def full(line, head=""):
    """As many lines as fit in a file."""
    return head + line * ((limits.FILE_CHARACTERS - len(head) - 1000) // len(line))


def grid(scale):
    """Breakthrough, with the area of its board scaled."""
    side = round(8 * scale**0.5)
    options = "".join(f"replace option {name} = {side} from 2 to 64\n" for name in ("rows", "columns"))
    return f'variant "V" of "breakthrough"\n{options}'


WIDE = 'game "G"\nplayers 2\ncounter c = 0\nboard:\n  grid 64 by 64\nturn:\n'
PAST_A_LIMIT = {
    "a file of 50 MB": "#" * 50_000_000,
    "one endless line": full("k, ", "kind k: "),
    "19,000 open brackets": "turn:\n    let far be " + "(" * 19_000,
    "deep nesting in a full file": full("    add 1 to your coins\n", board(1)) + "    let far be " + "1 + " * 200 + "1",
    "two billion spaces in a full file": full("    add 1 to your coins\n", RACE.format(last=2_000_000_000)),
    "a grid of 99,999 squared": board(1).replace("route", "grid 99999 by 99999\n    route"),
    "two billion pieces": board(1) + "pieces stone x 2000000000",
    "64 billion cards": board(1) + "cards card: (1 to 4000) with (1 to 4000) x 4000",
    "16 million options": WIDE + "  choose:\n    a space as one\n    a space as two\n",
    "procedures that double 30 times": WIDE
    + "  do p0\n"
    + "".join(f"to p{n}:\n  do p{n + 1}\n  do p{n + 1}\n" for n in range(30))
    + "to p30:\n  add 1 to c\n",
    "a full file of keywords": full("    move a " + "on in by " * 100 + "to\n", "turn:\n"),
    "a full file of misspellings": full("    mvoe " + "giong " * 70 + "to\n", "turn:\n"),
}


def check(text):
    return check_rule_file(lambda: RuleFile.from_text(text), None, {}).diagnostics


def cost(text):
    """The diagnostics, the best CPU seconds of three, and the peak megabytes."""
    seconds = []
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        found = check(text)
        seconds.append(time.process_time() - start)
    tracemalloc.start()
    check(text)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return found, min(seconds), peak


if __name__ == "__main__":
    print("| Ten times | Time | Memory |\n|---|---|---|")
    growing = {
        f"the longest track, {LARGEST_BOARD} spaces": board,
        "a grid of 8 by 8, and its pieces": grid,
        f"the longest file, {LARGEST_FILE:,} characters, all rules": rules,
        "the same, all changes of a variant": variant,
    }
    for name, make in growing.items():
        (_, seconds, peak), (found, more_seconds, more_peak) = cost(make(1)), cost(make(10))
        assert all(each.severity == "warning" for each in found), found
        slower = f"× {more_seconds / seconds:.1f} ({more_seconds:.2f} s)"
        print(f"| {name} | {slower} | × {more_peak / peak:.1f} ({more_peak:.0f} MB) |")
    print("\n| Refusing | Time | Memory |\n|---|---|---|")
    for name, text in PAST_A_LIMIT.items():
        found, seconds, peak = cost(text)
        assert found[0].severity == "error"
        print(f"| {name} | {seconds:.2f} s | {peak:.0f} MB |")
