"""Writes a whole file or nothing. Every file that rulesrun makes is written here."""

import errno
import os
import re
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_TEMPORARY_NAME = re.compile(r"\.rulesrun-[0-9a-f]{16}\.tmp")
_ABANDONED_SECONDS = 60  # No write takes so long.
_last_listed: dict[Path, float] = {}


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Make or replace a file in one step, so that a failure leaves what was there. Links and rights are kept."""
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device is written to, and never replaced.
        Path(path).write_bytes(data)
        return
    real = Path(os.path.realpath(path))
    if real.exists() and not os.access(real, os.W_OK):  # Replacing it would need permission only on its folder.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    try:
        try:
            _replace(real, data)
        except OSError as fault:
            # A file can be writable where it cannot be replaced: in a read-only folder, or mounted by itself.
            if fault.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS) or not real.exists():
                raise
            _overwrite(real, data)
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, os.fspath(path)) from None  # Not the temporary file's name.


def write_new(path: str | os.PathLike[str], data: bytes) -> None:
    """Make a file, or raise FileExistsError. A failure leaves no file."""
    Path(path).touch(exist_ok=False)  # Reserves the name.
    try:
        write_atomically(path, data)
    except BaseException:
        Path(path).unlink(missing_ok=True)
        raise


def _replace(path: Path, data: bytes) -> None:
    _remove_abandoned_files(path.parent)
    temporary = path.with_name(f".rulesrun-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            stream.write(data)
            _flush_to_disk(stream)  # Or a power cut could leave the new name on an empty file.
        if path.exists():
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _flush_to_disk(stream: BinaryIO) -> None:
    stream.flush()
    try:
        os.fsync(stream.fileno())
    except OSError as fault:
        if fault.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some network folders cannot.
            raise


def _remove_abandoned_files(folder: Path) -> None:
    """Delete the temporary files of writers that were killed. A folder may be large, so it is not listed each time."""
    now = time.time()
    if now - _last_listed.get(folder, 0) < _ABANDONED_SECONDS:
        return
    _last_listed[folder] = now
    with suppress(OSError):
        for name in filter(_TEMPORARY_NAME.fullmatch, os.listdir(folder)):
            with suppress(OSError):
                if now - (folder / name).lstat().st_mtime > _ABANDONED_SECONDS:
                    (folder / name).unlink()


def _overwrite(path: Path, data: bytes) -> None:
    old = path.read_bytes()
    try:
        path.write_bytes(data)
    except BaseException:
        path.write_bytes(old)
        raise
