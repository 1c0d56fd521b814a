"""Reads the images and sheets that a rule file names, but only from its own folder or below it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from .syntax.files import find_path

_SHEET_LINE = re.compile(r"""\bfrom[ \t]*["“„”«»]([^"“”«»\n\0]+)["“”«»]""", re.IGNORECASE)
_VARIANT_LINE = re.compile(
    r"""^[ \t]*variant\b.*\bof[ \t]*["“„”«»]([^"“”«»\n\0]+)["“”«»]""", re.IGNORECASE | re.MULTILINE
)


class NamedFileError(Exception):
    """Why a file cannot be used, as the end of a sentence about it, and what to do."""

    def __init__(self, problem: str, hint: str) -> None:
        super().__init__(problem, hint)
        self.problem, self.hint = problem, hint


def read_named_file(name: str, rule_file: str, most_bytes: int, example: str) -> bytes:
    """The bytes of a file. `example` is such a name, for messages. Raises NamedFileError."""
    try:
        with open(_locate(name, rule_file, example), "rb") as stream:
            data = stream.read(most_bytes + 1)
    except OSError as fault:
        raise NamedFileError(f"cannot be read: {fault.strerror}", "check who may read it") from None
    if len(data) > most_bytes:
        raise NamedFileError(f"is larger than the limit of {most_bytes // 10**6} MB", "save a smaller copy")
    return data


def _locate(name: str, rule_file: str, example: str) -> Path:
    outside = NamedFileError("is not in the folder of this rule file", f'copy it there, and name it as "{example}"')
    if not os.path.isfile(rule_file):
        raise NamedFileError("has no folder to be found in", "save these rules as a file, and put it beside them")
    if "://" in name or PureWindowsPath(name).anchor or "\0" in name:
        raise outside
    folder = Path(os.path.realpath(os.path.dirname(rule_file) or "."))
    written = folder / name.replace("\\", "/")
    path = Path(os.path.realpath(find_path(written) or written))
    if not path.is_relative_to(folder):
        raise outside
    if not os.path.isfile(path):
        raise NamedFileError("is missing", "check its name: the path starts from the folder of this rule file")
    return path


def path_beside(name: str, rule_file: str) -> str:
    """The path of a file that a rule file names, whether it is there or not."""
    return os.path.normpath(os.path.join(os.path.dirname(rule_file), name.replace("\\", "/")))


def base_paths(sources: Mapping[str, str]) -> list[str]:
    """Where the bases of some rule files are, or would be if they were there. It goes by their text."""
    named = [path_beside(name, file) for file, text in sources.items() for name in _VARIANT_LINE.findall(text)]
    return [path + ending for path in named for ending in ("", ".rules")]


def sheet_paths(sources: Mapping[str, str]) -> list[str]:
    """The sheets that some rule files name. It goes by their text, and so serves files with errors too."""
    return [path_beside(name, file) for file, text in sources.items() for name in _SHEET_LINE.findall(text)]
