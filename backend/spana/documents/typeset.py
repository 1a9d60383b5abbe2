"""Filling a template. Everything reaches it as JSON, so no name or note is ever read as markup."""

import json
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import typst

from spana.documents.case_file import CaseFile
from spana.documents.schemas import PrintChoice
from spana.incidents.service import describe_person

TEMPLATES = Path(__file__).with_name("templates")
SHORTER_MM = {"a4": 0.0, "letter": 18.0}
"""How much lower than A4 a page is."""

_fonts = cache(typst.Fonts)


def person_facts(case: CaseFile) -> dict[str, str]:
    person, point = describe_person(case.db, case.state), case.last_known_point
    return {
        "name": person.name,
        "description": person.description,
        "category": "" if person.category == "unknown" else person.category.replace("-", " "),
        "seen": case.when(point.seen_at) if point and point.seen_at else "",
    }


def typeset(template: str, case: CaseFile, choice: PrintChoice, content: dict[str, Any]) -> bytes:
    page = {
        "incident": case.incident.name,
        "exercise": case.incident.is_exercise,
        "paper": "us-letter" if choice.paper == "letter" else "a4",
        "printed": case.when_in_full(datetime.fromtimestamp(case.incident.now, UTC)),
        "zone": case.incident.time_zone,
        "revision": case.state.revision,
    }
    inputs = {"data": json.dumps(page | content, ensure_ascii=False)}
    return typst.compile(TEMPLATES / template, root=TEMPLATES, font_paths=_fonts(), sys_inputs=inputs, pdf_tags=False)
