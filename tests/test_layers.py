"""Imports go one way, and the package holds all of the source."""

import ast
import graphlib
import itertools
import tomllib
from collections import defaultdict

import pytest

from support.games import ROOT

TOP_FOLDERS = ("dsl", "interpreter", "cli")
SOURCES = sorted(path for top in TOP_FOLDERS for path in (ROOT / top).rglob("*.py"))

# For every folder that has several folders in it: each of those may import only the ones before it.
LAYERS = {
    "": "dsl interpreter cli",
    "dsl": "syntax sheets variants ir resolve checks fixes",
    "dsl/resolve": "expressions statements declarations",
    "interpreter": "core lowering runtime codegen rulebook narration solver bots simulation diagrams "
    "session kit reports adapters",
    "interpreter/codegen": "walks kernels",
    "interpreter/diagrams": "layout output paint",
    "interpreter/kit": "output parts sheets",
    "interpreter/reports": "statistics search prose charts html",
    "cli": "output terminal web editors language_server commands",
}


def module_file(parts):
    """The source file of a module, given as the parts of its name below `rulesrun`; None if there is no such module."""
    path = ROOT.joinpath(*parts)
    return next((each for each in (path / "__init__.py", path.with_suffix(".py")) if each.is_file()), None)


def imported_files(path):
    """The source files that a file imports anywhere in it: inside functions and for type checking too."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            start = ("rulesrun", *package[: len(package) - node.level + 1]) if node.level else ()
            names = [(*start, *(node.module.split(".") if node.module else ()), each.name) for each in node.names]
        else:
            names = [tuple(each.name.split(".")) for each in node.names] if isinstance(node, ast.Import) else []
        for top, *parts in names:
            if top == "rulesrun":
                found = parts and (module_file(parts) or (parts[:-1] and module_file(parts[:-1])))
                yield found or ROOT / "rulesrun" / "__init__.py"


IMPORTS = sorted(
    {
        (path.relative_to(ROOT).parts, other.relative_to(ROOT).parts)
        for path in SOURCES
        for other in imported_files(path)
        if other != path
    }
)


def sibling_imports():
    """Each import as the folder that holds both of its ends, and the two entries of that folder."""
    for importer, imported in IMPORTS:
        depth = next(depth for depth in itertools.count() if importer[depth] != imported[depth])
        yield "/".join(importer[:depth]), importer[depth], imported[depth], f"{'/'.join(importer)} imports {imported}"


def test_every_folder_has_its_place_in_the_order():
    found = defaultdict(set)
    for path in SOURCES:
        folder = path.parent.relative_to(ROOT).parts
        found["/".join(folder[:-1])].add(folder[-1])
    listed = {folder: set(order.split()) for folder, order in LAYERS.items()}
    assert {folder: inner for folder, inner in found.items() if len(inner) > 1} == listed


@pytest.mark.parametrize("folder", LAYERS)
def test_a_folder_imports_only_the_folders_before_it(folder):
    rank = {name: place for place, name in enumerate(LAYERS[folder].split())}
    between = [each for each in sibling_imports() if each[0] == folder and {each[1], each[2]} <= rank.keys()]
    assert [text for _, importer, imported, text in between if rank[imported] > rank[importer]] == []


def test_no_files_or_folders_import_each_other():
    # A state and a view both have a public `game`, so these three name each other in their annotations.
    annotated = {("state.py", "game.py"), ("view.py", "game.py"), ("view.py", "state.py")}
    graph = defaultdict(set)
    for folder, importer, imported, _ in sibling_imports():
        if folder != "interpreter/runtime" or (importer, imported) not in annotated:
            graph[f"{folder}/{importer}"].add(f"{folder}/{imported}")
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > len(SOURCES) / 2  # A cycle raises CycleError.


def test_nothing_imports_the_top_package():
    assert [importer for importer, imported in IMPORTS if imported[0] == "rulesrun"] == []


def test_the_interpreter_knows_the_language_only_by_its_ir():
    used = {imported[1] for importer, imported in IMPORTS if (importer[0], imported[0]) == ("interpreter", "dsl")}
    assert "ir" in used
    helpers = {"diagnostics.py", "bundled.py", "disk_cache.py", "file_writing.py", "limits.py", "shell_quoting.py"}
    assert used <= {"ir", *helpers}


def test_imports_between_top_folders_are_absolute():
    """Else mypy cannot check one file of a checkout, where the top folders are not inside a package."""
    for path in SOURCES:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        deepest = max((node.level for node in nodes if isinstance(node, ast.ImportFrom)), default=0)
        assert deepest < len(path.relative_to(ROOT).parts), path


def calls(paths):
    for path in paths:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        yield from ((path.name, ast.unparse(node.func)) for node in nodes if isinstance(node, ast.Call))


def test_only_the_commands_print_prompt_or_exit():
    loud = {"print", "input", "exit", "sys.exit", "SystemExit", "click.echo"}
    found = [each for each in calls(p for p in SOURCES if not p.is_relative_to(ROOT / "cli")) if each[1] in loud]
    assert found == [("pettingzoo.py", "print")]  # PettingZoo's render mode "human" asks for just that.


def test_no_text_is_ever_run_as_python():
    assert [each for each in calls(SOURCES) if each[1] in {"eval", "exec", "compile"}] == []


def test_every_folder_with_something_to_ship_is_a_listed_package():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    files = [path for top in (*TOP_FOLDERS, "games") for path in (ROOT / top).rglob("*.*")]
    files = [path for path in files if "__pycache__" not in path.parts]
    folders = {".".join(("rulesrun", *path.parent.relative_to(ROOT).parts)) for path in files}
    assert folders | {"rulesrun"} == set(settings["packages"])
    patterns = ["*.py", *settings["package-data"]["*"]]
    assert [path.name for path in files if not any(map(path.match, patterns))] == []
