"""What a lesson of format 1 means in format 2. Stored lessons must always open."""

from typing import Any

from qviz.algorithms import DEFAULT_ALGORITHM
from qviz.lessons.fields import Fields

BY_AN_AGENT = {"says": "An agent has learned it, not a planner", "fact": "plans", "at_most": 0}


def as_format_2(table: dict[str, Any]) -> dict[str, Any]:
    """A [check] or a [challenge] becomes the last question."""
    fields, new = Fields(table, "The lesson"), dict(table)
    has_sweeps = table.get("extra") == "sweeps"
    for key in (key for key in ("check", "challenge") if new.pop(key, None) is not None):
        question = {"question" if k == "task" else k: v for k, v in fields.take(key, dict).items()}
        if has_sweeps and isinstance(needs := question.get("needs"), list):
            question["needs"] = [*needs, BY_AN_AGENT]
        new["questions"] = [*Fields(new, "The lesson").take("questions", list, []), question]
    if has_sweeps:  # It opened on value iteration, with the lesson's own board behind it.
        new["algorithms"] = [
            "value-iteration",
            *(fields.take("algorithms", list, []) or [DEFAULT_ALGORITHM]),
        ]
        for key, added in (("buttons", ["back", "episode"]), ("show", ["chart"])):
            new |= {key: [*fields.take(key, list), *added]} if table.get(key) else {}
        del new["extra"]
    return new
