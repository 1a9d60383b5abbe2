"""Made-up towns with woods around them, for training, fitting, tests and the demo."""

from spana_models.landscape.town.generate import STYLES, generate_town

__all__ = ["STYLES", "generate_town"]
