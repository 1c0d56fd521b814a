"""How long `rulesrun draw` takes from a cold start, with each renderer, beside `rulesrun check` on the same file.

Run: python tests/benchmarks/drawing.py
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rulesrun.dsl import bundled

COMMAND = [sys.executable, "-c", "from rulesrun.cli.main import main; main()"]
GAME = 'game "Large"\nplayers 2\npieces pawn per player\nboard:\n    {}\nturn:\n    you win\n'
JUMPS = ", ".join(f"{start} -> {(start + 77) % 1000 + 1}" for start in range(7, 1000, 20))
WEB = ", ".join(
    f"{n} -> {n + step}" for n in range(1, 1001) for step in (1, 40) if n + step <= 1000 and n % 40 + step != 1
)
LARGE = {
    "path of 1,000 with 50 jumps": f"path track: 1 to 1000\n    route forward: track\n    route jump: {JUMPS}",
    "grid of 1,000": "grid 25 by 40",
    "web of 1,000": f"spaces town: 1 to 1000\n    route road: {WEB}",
}


def seconds(*words, path=None):
    """CPU time of a command and all that it starts, which other load does not distort."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ if path is None else {**os.environ, "PATH": path}
    subprocess.run([*COMMAND, *map(str, words)], env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    if not shutil.which("dot"):
        print("There is no dot on PATH, so both columns are the wheel's.")
    print(f"{'board':30}{'check':>8}{'dot':>8}{'wheel':>8}{'slower/check':>14}")
    with tempfile.TemporaryDirectory() as folder:
        files = {name: name for name in bundled.games()}
        for number, (name, board) in enumerate(LARGE.items()):
            files[name] = Path(folder, f"{number}.rules")
            files[name].write_text(GAME.format(board))
        for name, file in files.items():
            check = seconds("check", "--no-play", file)
            dot, wheel = (seconds("draw", file, "-o", Path(folder, "out.svg"), path=path) for path in (None, folder))
            print(f"{name:30}{check:7.2f}s{dot:7.2f}s{wheel:7.2f}s{max(dot, wheel) / check:14.1f}", flush=True)


if __name__ == "__main__":
    main()
