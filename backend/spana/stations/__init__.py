"""Ground stations and the readings they send."""
