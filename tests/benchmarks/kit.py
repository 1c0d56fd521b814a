"""How long `rulesrun kit` takes from a cold start, beside `rulesrun draw` to a PDF. Each is the best of five.

Run: python tests/benchmarks/kit.py
"""

import tempfile
from pathlib import Path

from drawing import seconds

GAMES = ("forest", "snow_white", "ludo", "labyrinth", "market")


def main():
    print(f"{'game':14}{'draw':>8}{'kit':>8}{'kit/draw':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for name in GAMES:
            rounds = [[seconds(x, name, "-o", Path(folder, "out.pdf")) for x in ("draw", "kit")] for _ in range(5)]
            draw, kit = map(min, zip(*rounds, strict=True))
            print(f"{name:14}{draw:7.2f}s{kit:7.2f}s{kit / draw:10.1f}", flush=True)


if __name__ == "__main__":
    main()
