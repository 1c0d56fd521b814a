"""Reads the right tab of an xlsx or ods workbook."""

import io
import json
import subprocess
import sys
import zipfile
from functools import lru_cache
from pathlib import Path

from .. import limits
from ..named_files import NamedFileError
from ..syntax.table_rows import identifier
from ..wording import backquote_all, format_list
from .delimited import too_many_cells
from .grid import Grid, find_header

_SECONDS = 20
_BROKEN = "is damaged, too large to open, or not a workbook", "save it again as xlsx, ods or CSV, without a password"


def is_workbook(data: bytes) -> bool:
    """Whether it is a zip archive, or in the older format of xls and of workbooks with a password."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, name: str) -> Grid:
    """The tab that is called as the declaration is, or else the only one with a table. Raises NamedFileError."""
    _check_unpacked_size(data)
    tabs = _read_tabs(data)
    if isinstance(tabs, NamedFileError):
        raise tabs
    forms = {each for key in (identifier(name),) for each in (key, key + "s", key + "es", key[:-1] + "ies")}
    fitting = [tab for tab in tabs if identifier(tab) in forms][:1]
    fitting = fitting or [tab for tab, rows in tabs.items() if rows is None or find_header(rows) is not None]
    if len(fitting) > 1:
        problem = f"has several tabs that could be meant: {format_list(backquote_all(fitting), 'and')}"
        raise NamedFileError(problem, f"call the right one `{name}`")
    tab = next(iter(fitting or tabs), "")
    if (rows := tabs.get(tab, [])) is None:
        raise too_many_cells()
    return Grid(rows, tab if len(tabs) > 1 else "")


def _check_unpacked_size(data: bytes) -> None:
    if data.startswith(b"PK"):
        try:
            size = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise NamedFileError(*_BROKEN) from None
        if size > limits.SHEET_UNPACKED_BYTES:
            problem = f"unpacks to more than the limit of {limits.SHEET_UNPACKED_BYTES // 10**6} MB"
            raise NamedFileError(problem, "copy just the table to a new file")


@lru_cache(maxsize=8)
def _read_tabs(data: bytes) -> dict[str, list[list[str]] | None] | NamedFileError:
    """Each visible tab's rows, or None if they are too many. An error is returned, so that it is cached too."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_process.py")), str(limits.SHEET_CELLS)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        return NamedFileError("takes too long to read", "copy just the table to a new file")
    if b"ModuleNotFoundError" in done.stderr:
        return NamedFileError("needs a package that is missing", "run `pip install python-calamine`")
    if done.returncode:
        is_too_large = any(each in done.stderr.lower() for each in (b"memory", b"capacity overflow", b"limit"))
        return too_many_cells() if is_too_large else NamedFileError(*_BROKEN)
    tabs: dict[str, list[list[str]] | None] = json.loads(done.stdout)
    return tabs
