"""Adds today's interface and rule files to what later releases must keep. It never changes or removes an entry.

Run: python tests/release/freeze.py [FOLDER]     With a new folder's name, such as v2, the rule files are copied too.
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.games import ROOT
from support.release import INTERFACE, PLAYED, RULES, interface, playthroughs

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        facts = interface()
    INTERFACE.touch()
    INTERFACE.write_text("".join(f"{fact}\n" for fact in sorted(facts.union(INTERFACE.read_text().splitlines()))))
    for version in sys.argv[1:]:
        others = shutil.ignore_patterns("*.py", "__*")
        shutil.copytree(ROOT / "games", RULES / version / "games", ignore=others)
        shutil.copytree(ROOT / "tests" / "language", RULES / version / "language", ignore=others)
    kept = json.loads(PLAYED.read_text()) if PLAYED.exists() else {}
    for path in sorted(RULES.glob("*/**/games/**/*.rules")):
        if (name := path.relative_to(RULES).as_posix()) not in kept:
            kept[name] = playthroughs(path)
    PLAYED.write_text(json.dumps(kept, indent=2) + "\n")
