"""How long `compare`, `sweep` and `report` take from a cold start, and that memory does not grow with the games.

Run: python tests/benchmarks/verdicts.py
"""

from commands import cold_folder, cost

LINES = [
    "simulate snow_white",
    "compare snakes snakes_48",
    "compare snow_white snow_white_fair_wheels",
    "compare snow_white snow_white_fair_wheels --games 1000000",
    "sweep forest --vary clues=1..5",
    "report snow_white -o page.html",
    "report snow_white_fair_wheels -o page.html",
]


def main():
    print("| Command | Games of each | Seconds | CPU seconds | Times `simulate` | Peak MB | Seconds again |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    first = None
    for line in LINES:
        with cold_folder() as folder:
            answer, seconds, cpu, megabytes = cost(line, folder)
            again = cost(line, folder).seconds
        games = answer.get("method", answer)["games"]
        first, played = first or seconds, f"{games:,}" if games else "exact"
        figures = f"{played} | {seconds:.1f} | {cpu:.1f} | {seconds / first:.1f} | {megabytes:.0f} | {again:.1f}"
        print(f"| `{line.removesuffix(' -o page.html')}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
