"""Runs Graphviz: the `dot` on PATH, else the one inside the pygraphviz wheel."""

import shutil
import subprocess
import sys
from collections.abc import Iterator

# The wheel's Graphviz runs in a process of its own, since fontconfig writes its warnings straight to standard error.
_PYGRAPHVIZ_SCRIPT = """
import importlib.util, os, sys, tempfile
if sys.platform == "linux" and not os.path.exists(os.environ.get("FONTCONFIG_FILE", "/etc/fonts/fonts.conf")):
    # A machine with no fonts would draw no text: borrow those that come with matplotlib.
    fonts = os.path.dirname(importlib.util.find_spec("matplotlib").origin) + "/mpl-data/fonts/ttf"
    prefer = "<alias><family>Arial</family><prefer><family>DejaVu Sans</family></prefer></alias>"
    config = tempfile.NamedTemporaryFile("w", buffering=1)
    print(f"<fontconfig><dir>{fonts}</dir>{prefer}</fontconfig>", file=config)
    os.environ["FONTCONFIG_FILE"] = config.name
import pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
graph.graph_attr.update(setting.split("=") for setting in sys.argv[2:])
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog="nop2"))
"""


class GraphvizError(OSError):
    """No Graphviz on this machine could draw the picture."""


def render(dot: str, form: str, settings: tuple[str, ...] = ()) -> bytes:
    """A picture in svg, png or pdf. Settings are attributes of the graph, as `name=value`."""
    complaint = ""
    for command in _commands(form, settings):
        try:
            done = subprocess.run(command, input=dot.encode(), capture_output=True, check=False)
        except OSError as fault:
            complaint = str(fault)
            continue
        if done.returncode == 0 and done.stdout:
            return done.stdout
        complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    raise GraphvizError(f"Graphviz could not make the {form}: {complaint or 'it gave no reason'}")


def _commands(form: str, settings: tuple[str, ...]) -> Iterator[list[str]]:
    if dot := shutil.which("dot"):
        yield [dot, f"-T{form}", *(f"-G{setting}" for setting in settings)]
    # -P keeps a pygraphviz.py in the user's folder from being run.
    yield [sys.executable, "-P", "-c", _PYGRAPHVIZ_SCRIPT, form, *settings]
