"""Text from users' files."""

import re
import unicodedata

from spana_models.errors import InputError

UNDECODED = "\ufffd"
NOT_UTF8 = "is not UTF-8 text. Save the file as UTF-8 (in a spreadsheet, as 'CSV UTF-8')"

_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def tidy(text: str) -> str:
    """Return a name on one line, with composed accents and nothing that a terminal would act on."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())


def quote(text: str) -> str:
    """Return a value as a message shows it."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def check_size(size_bytes: int, name: str, limit_mb: int) -> None:
    if size_bytes > limit_mb * 1_000_000:
        raise InputError(
            f"{name} is {size_bytes / 1e6:,.0f} MB, and the limit is {limit_mb} MB. Export a smaller part."
        )
