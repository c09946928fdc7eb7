"""The file that a student hands in. It holds what they did, and no score."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from qviz.errors import InputError
from qviz.lessons.progress import Progress, Work, read_name
from qviz.settings import LARGEST_WHOLE, Range
from qviz.text_files import decode
from qviz.typed_json import as_plain, read_as

KIND, FORMAT = "hand-in", 1
LARGEST_HAND_IN = 2_000_000


@dataclass(frozen=True)
class HandIn:
    name: str
    lessons: dict[str, Work]

    @property
    def file_name(self) -> str:
        return "-".join(["qviz", *re.findall(r"\w+", self.name[:50])]) + ".json"

    def to_text(self) -> str:
        stored = {"qviz": KIND, "format": FORMAT, **as_plain(self)}
        return json.dumps(stored, separators=(",", ":")) + "\n"


def hand_in(progress: Progress, lessons: Iterable[str], current: str) -> HandIn:
    """The lesson on screen, and any other of these in which something has been answered."""
    work = {key: progress.of(key) for key in lessons}
    begun = {k: w for k, w in work.items() if k == current or w.questions or w.code or w.passed}
    return HandIn(progress.name, begun)


def read_hand_in(data: bytes) -> HandIn:
    if data.startswith(b"PK"):
        raise InputError("This is a zip file or a document, not a qviz hand-in. Unpack any zip.")
    text = decode(data, LARGEST_HAND_IN, "A hand-in")
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        if KIND in text[:100]:
            raise InputError("This hand-in is damaged or cut short.") from None
        stored = None
    if not isinstance(stored, dict) or stored.get("qviz") != KIND:
        what = "is not a file from qviz's Hand in" if text.strip() else "file is empty"
        raise InputError(f"This {what}.")
    try:
        if Range("format", 1, LARGEST_WHOLE, whole=True).check(stored.get("format")) <= FORMAT:
            lessons = read_as(dict, stored.get("lessons"), "lessons")
            work = {key: read_as(Work, given, "A lesson") for key, given in lessons.items()}
            return HandIn(read_name(stored.get("name")), work)
    except (InputError, RecursionError) as error:
        raise InputError(f"This hand-in is damaged: {error}") from None
    raise InputError("This hand-in was made by a newer qviz, and needs that to mark it.")
