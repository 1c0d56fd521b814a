"""Links the top-level folders into rulesrun/, where they stand once installed, so that mypy and editors find them.

Run once in a checkout: python .ci/link_package.py     Git ignores the links.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("cli", "dsl", "games", "interpreter")


def link(name: str) -> None:
    place = ROOT / "rulesrun" / name
    if place.exists():
        return
    if sys.platform == "win32":  # A junction, unlike a symbolic link, needs no special rights.
        subprocess.run(["cmd", "/c", "mklink", "/J", place, ROOT / name], check=True, capture_output=True)
    else:
        place.symlink_to(Path("..", name), target_is_directory=True)


if __name__ == "__main__":
    for folder in FOLDERS:
        link(folder)
