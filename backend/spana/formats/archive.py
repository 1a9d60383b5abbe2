"""Zip archives, unpacked in memory only: the paths inside one never reach the disk."""

import io
import zipfile
import zlib
from collections.abc import Collection
from pathlib import PurePosixPath

from spana.formats.text import check_size
from spana_models.errors import InputError

ZIP_START = b"PK\x03\x04"
MAX_UNPACKED_MB = 100
MAX_MEMBERS = 500


def unpack(data: bytes, name: str, extensions: Collection[str]) -> dict[PurePosixPath, bytes]:
    """Return the members with one of these extensions, which come back in lower case."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            paths = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
            # macOS adds a "._" twin of every file.
            wanted = {
                path.with_suffix(path.suffix.lower()): member
                for path, member in paths.items()
                if path.suffix.lower() in extensions and not path.name.startswith(".")
            }
            if len(wanted) > MAX_MEMBERS:
                raise InputError(f"{name} holds more than {MAX_MEMBERS} map files. Zip only those of the search.")
            check_size(sum(member.file_size for member in wanted.values()), f"{name}, unpacked,", MAX_UNPACKED_MB)
            return {path: read_member(archive, member, name) for path, member in wanted.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{name} is a damaged zip archive. Download or export it again.") from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    # Only with these two methods does reading stop at the size that the archive declares.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} has a password or an unusual compression. Zip it again with the default settings.")
    with archive.open(member) as file:
        return file.read(member.file_size)
