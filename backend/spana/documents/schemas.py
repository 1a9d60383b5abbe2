"""What can be chosen when printing."""

from typing import Literal

from spana.server.fields import Model

GridName = Literal["utm", "national"]


class PrintChoice(Model):
    grid: GridName | None = None
    """Left out: the national grid if `SPANA_NATIONAL_GRID` names one that covers the place, and otherwise UTM."""
    paper: Literal["a4", "letter"] = "a4"
