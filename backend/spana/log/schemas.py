"""Entries, as the API gives them."""

from datetime import datetime
from typing import Literal

from spana.server.fields import Model

Standing = Literal["stands", "corrected", "retracted", "superseded"]


class EntryRead(Model):
    revision: int
    fact_id: int
    """The revision that first stated this fact."""
    kind: str
    summary: str
    author: str
    observed_at: datetime
    received_at: datetime
    replaces: bool
    standing: Standing
    """`superseded`: a later report of the same search counts instead."""
