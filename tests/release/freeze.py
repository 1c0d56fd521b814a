"""Keeps the record of what releases promise. It never changes or removes a released entry.

python tests/release/freeze.py                 lists in pending.txt what has been added since the last release
python tests/release/freeze.py --release       promises all that is pending, by moving it to interface.txt
python tests/release/freeze.py --release v2    also keeps a copy of today's rule files, and how they play, as v2
"""

import argparse
import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.games import ROOT
from support.release import INTERFACE, PENDING, PLAYED, RULES, interface, playthroughs


def write_facts(path, facts):
    path.write_text("".join(f"{fact}\n" for fact in sorted(facts)))


def keep_rule_files(version):
    others = shutil.ignore_patterns("*.py", "__*")
    shutil.copytree(ROOT / "games", RULES / version / "games", ignore=others)
    shutil.copytree(ROOT / "tests" / "language", RULES / version / "language", ignore=others)
    kept = json.loads(PLAYED.read_text())
    for path in sorted((RULES / version).glob("**/games/**/*.rules")):
        kept[path.relative_to(RULES).as_posix()] = playthroughs(path)
    PLAYED.write_text(json.dumps(kept, indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", nargs="?", const="", metavar="FOLDER")
    release = parser.parse_args().release
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        facts = interface()
    promised = set(INTERFACE.read_text().splitlines())
    if release:
        keep_rule_files(release)
    if release is not None:
        promised |= facts
        write_facts(INTERFACE, promised)
    write_facts(PENDING, facts - promised)


if __name__ == "__main__":
    main()
