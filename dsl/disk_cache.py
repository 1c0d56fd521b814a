"""Keeps what is slow to make, such as the parser's table and compiled games, in the user's cache folder.

An entry is named by a digest of all that it was made from, so it never goes stale. It is written in one step, so
processes can share the folder. A cache that is missing, damaged, read-only or somebody else's costs only time.
"""

import contextlib
import hashlib
import os
import stat
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs

from .file_writing import write_atomically

MAX_BYTES = 64 << 20
_SUFFIX = ".cached"


def cached(kind: str, key: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, or what it gave earlier for this key."""
    path = _path(kind, key)
    with contextlib.suppress(OSError):
        if (data := _read(path)) is not None:
            return data
    data = make()
    with contextlib.suppress(OSError):
        os.makedirs(path.parent, mode=0o700, exist_ok=True)
        if _is_private(path.parent):
            path.unlink(missing_ok=True)  # Whatever stood there, such as a link, is not written through.
            write_atomically(path, _checksum(path, data) + data)
            path.chmod(0o600)
            _evict_least_recently_used(path.parent)
    return data


def is_cached(kind: str, key: bytes) -> bool:
    """Whether `cached` has a sound entry for this key."""
    with contextlib.suppress(OSError):
        return _read(_path(kind, key)) is not None
    return False


def _path(kind: str, key: bytes) -> Path:
    return platformdirs.user_cache_path("rulesrun") / f"{kind}-{hashlib.sha256(key).hexdigest()[:32]}{_SUFFIX}"


def _checksum(path: Path, data: bytes) -> bytes:
    """It covers the name too, so that one entry copied over another is noticed."""
    return hashlib.sha256(path.name.encode() + data).digest()


def _read(path: Path) -> bytes | None:
    if not (path.is_file() and _is_private(path) and _is_private(path.parent)):
        return None
    stored = path.read_bytes()
    checksum, data = stored[:32], stored[32:]
    if checksum != _checksum(path, data):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return data


def _is_private(path: Path) -> bool:
    """Whether it is this user's, and not writable by everybody. Machine code is run from here."""
    if sys.platform == "win32":  # The folder lies in the user's own profile, and these fields say nothing there.
        return True
    found = path.stat()
    return found.st_uid == os.geteuid() and not found.st_mode & stat.S_IWOTH


def _evict_least_recently_used(folder: Path) -> None:
    entries = []
    for entry in os.scandir(folder):
        with contextlib.suppress(OSError):  # Another process may have just removed it.
            if entry.name.endswith(_SUFFIX):
                entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += max(size, MAX_BYTES // 1000)  # This bounds their number too, and so the time to list them.
        if total > MAX_BYTES:
            Path(path).unlink(missing_ok=True)
