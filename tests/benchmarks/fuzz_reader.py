"""Fuzzes the reader, the checker, the formatter and the start of play with atheris, from the bundled games.

Run: pip install atheris; python tests/benchmarks/fuzz_reader.py -max_total_time=300
It works in a new temporary folder, and leaves there each input that crashes or hangs.
"""

import hashlib
import os
import re
import sys
import tempfile
import traceback
from pathlib import Path
from random import Random

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

with atheris.instrument_imports(include=["rulesrun"]):
    import rulesrun.dsl.checks  # noqa: F401
    from rulesrun.dsl import bundled
    from rulesrun.dsl.diagnostics import RulesError
    from rulesrun.dsl.syntax import files
    from support.mutations import mutate_text, outcome

KEPT = set()


def read(data):
    try:
        text = files.decode(data, "fuzz.rules")
    except RulesError:
        return
    # A base may only be a bundled game, so that no input leads out of the scratch folder.
    if re.search(r"(?i)variant.*[/\\]", files.normalize_text(text)):
        return
    try:
        outcome(text, "fuzz.rules", steps=5)
    except Exception as crash:
        # One of each kind is kept, and the run goes on.
        last = traceback.extract_tb(crash.__traceback__)[-1]
        if (last.filename, last.lineno) not in KEPT:
            KEPT.add((last.filename, last.lineno))
            name = f"crash-{hashlib.sha256(data).hexdigest()[:8]}"
            Path(name).write_bytes(data)
            print(name, repr(crash)[:200], last.filename, last.lineno)


def mutate(data, size, seed):
    random = Random(seed)
    if random.random() < 0.4:
        return atheris.Mutate(data, size)
    return mutate_text(data.decode(errors="replace"), random).encode()[:size]


if __name__ == "__main__":
    os.chdir(tempfile.mkdtemp(prefix="rulesrun-fuzz-"))
    print("Working in", os.getcwd())
    os.mkdir("corpus")
    for name, path in bundled.games().items():
        text = path.read_text(encoding="utf-8").replace('"../', '"')
        Path("corpus", name).write_text("\nexample ".join(text.split("\nexample ")[:2]), encoding="utf-8")
    atheris.Setup([*sys.argv, "-timeout=20", "-max_len=4096", "corpus"], read, custom_mutator=mutate)
    atheris.Fuzz()
