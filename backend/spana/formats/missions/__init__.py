"""Air plans as files that drones fly and maps show."""

from spana.formats.missions.briefing import PilotNote
from spana.formats.missions.convert import flight_plan
from spana.formats.missions.export import FLIGHT_FORMATS, Export, check_options, export_plan
from spana.formats.missions.flights import ExportOptions, FlightPlan, FlightSortie

__all__ = [
    "FLIGHT_FORMATS",
    "Export",
    "ExportOptions",
    "FlightPlan",
    "FlightSortie",
    "PilotNote",
    "check_options",
    "export_plan",
    "flight_plan",
]
