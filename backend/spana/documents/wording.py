"""Numbers and records in words, the same on paper and in exported files."""

from spana.clues.schemas import ClueRead
from spana.log.entries import Resource
from spana.tasks.schemas import TaskRead


def percent(share: float, digits: int = 0) -> str:
    """Rounding never makes a chance look impossible or certain."""
    step = 10.0**-digits
    if 0 < share * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if share < 1 and share * 100 >= 100 - step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{share:.{digits}%}"


def distance(length_m: float) -> str:
    return f"{length_m:.0f} m" if length_m < 999.5 else f"{length_m / 1000:.3g} km"


def speed(speed_m_s: float) -> str:
    km_h = 3.6 * speed_m_s
    return f"{km_h:.2g} km/h" if km_h < 10 else f"{km_h:.0f} km/h"


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def task_size(task: TaskRead) -> str:
    if task.area_m2 is None:
        return distance(task.length_m or 0)
    return f"{task.area_m2 / 1e6:.2f} km²" if task.area_m2 >= 1e5 else f"{task.area_m2 / 1e4:.2f} ha"


def task_state(task: TaskRead) -> str:
    return task.state.replace("_", " ")


def team(resource: Resource) -> str:
    kind = {"foot": "on foot", "dog": "dog team"}.get(resource.type, resource.type)
    return f"{kind}, {resource.searchers} abreast" if resource.searchers > 1 else kind


def clue_name(clue: ClueRead) -> str:
    return f"{clue.type.capitalize()} {clue.number}"


def paragraphs(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)
