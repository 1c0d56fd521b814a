"""Finds and reads rule files, in whichever encoding and with whichever line ends they were saved."""

import codecs
import os
import re
import unicodedata
from pathlib import Path
from typing import BinaryIO

from .. import limits
from ..diagnostics import RulesError, Span, error, whole_file_span

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a word processor's document or a zip archive",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
}
_SAVE_AS_TEXT = "save it as plain text, in UTF-8"
_LINE_END = re.compile("\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
_SPACES = "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_INVISIBLE = "\ufeff\u200b\u2060\xad\u200e\u200f"
_NORMAL_FORMS = str.maketrans(_SPACES + "‘’ʼ", " " * len(_SPACES) + "'''", _INVISIBLE)


def read_text(path: Path, file: str) -> str:
    """The text of the file at `path`, which messages call `file`."""
    return decode(read_bytes(path, file), file)


def read_bytes(path: Path, file: str) -> bytes:
    """The file as it was saved."""
    try:
        if path.is_dir():
            raise error(whole_file_span(file), "this is a folder, not a rule file", "name a .rules file inside it")
        with path.open("rb") as stream:
            return read_stream(stream, file)
    except OSError as fault:
        raise error(
            whole_file_span(file), f"this file cannot be read: {fault.strerror}", "check its name and rights"
        ) from None


def read_stream(stream: BinaryIO, file: str) -> bytes:
    """All the bytes of a stream, or an error if there are too many: it may be endless."""
    most = 4 * (limits.FILE_CHARACTERS + 1)  # UTF-32 takes four bytes a letter, and four for its mark.
    data = stream.read(most + 1)
    if len(data) > most:
        raise _too_long(file)
    return data


def decode(data: bytes, file: str) -> str:
    """The text in UTF-8, UTF-16, UTF-32 or Windows-1252 bytes."""
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise error(whole_file_span(file), f"this file is {what}, not plain text", _SAVE_AS_TEXT)
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and data.count(0) * 8 > len(data):
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as fault:
        if encoding is None and 0 not in data:
            return _decode_windows_1252(data, fault.start, file)
        raise error(whole_file_span(file), "this file is damaged, or is not plain text", _SAVE_AS_TEXT) from None


def _decode_windows_1252(data: bytes, first_invalid: int, file: str) -> str:
    # Read as Windows-1252, letters that really are UTF-8 would silently turn into others.
    lenient = data.decode("utf-8", "replace")
    invalid = lenient.count("\ufffd")
    if sum(letter > "\x7f" for letter in lenient) < 2 * invalid:
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError:
            pass
    before = normalize_text(data[:first_invalid].decode()).split("\n")
    at = Span(file, len(before), len(before[-1]) + 1, len(before), len(before[-1]) + 2)
    raise error(
        at, "this file is neither all UTF-8 nor all Windows-1252", _SAVE_AS_TEXT, {file: normalize_text(lenient)}
    )


def normalize_text(text: str) -> str:
    """The text with one kind of line end, space and apostrophe, its accents composed, and nothing invisible."""
    lines = _LINE_END.sub("\n", text)
    return unicodedata.normalize("NFC", lines.translate(_NORMAL_FORMS)).removesuffix("\x1a")


def validate_and_normalize(text: str, file: str) -> str:
    """The normalized text that spans point into, or an error if it is too long or is binary."""
    if len(text) > limits.FILE_CHARACTERS:
        raise _too_long(file)
    if re.search("[\0\ud800-\udfff]", text):
        raise error(whole_file_span(file), "this file is damaged, or is not plain text", _SAVE_AS_TEXT)
    return normalize_text(text)


def _too_long(file: str) -> RulesError:
    message = f"this file is longer than the limit of {limits.FILE_CHARACTERS:,} characters"
    return error(whole_file_span(file), message, "check that it is a rule file; `x` and `to` make long lists short")


def find_path(path: Path) -> Path | None:
    """What exists at `path`, even if the disk spells its accents, spaces or apostrophes another way."""
    if os.path.exists(path):
        return path
    folder = None if path.parent == path else find_path(path.parent) if len(path.parts) < 100 else None
    return folder and next(
        (folder / name for name in list_folder(folder) if normalize_text(name) == normalize_text(path.name)), None
    )


def list_folder(folder: Path) -> list[str]:
    """The names in a folder, or none if it cannot be read."""
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
