"""A Lab in its host's own process, as in a browser or a notebook. JSON goes in and comes out."""

import json
from traceback import print_exc

from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.lab.commands import read_request
from qviz.lab.frame_budget import ServerLoad
from qviz.lab.lab import Lab

ALONE = ServerLoad(share=0.8)  # Nobody else needs its core.


def answer_locally(lab: Lab, sent: object) -> str:
    try:
        answer = lab.answer(read_request(sent), ALONE)
    except InputError as error:
        answer = {"problem": f"That is not a request. {error}"}
    except Exception as error:
        print_exc()
        lab.forget()  # It may be corrupt. The player will open its run again.
        answer = {"problem": f"Something went wrong in qviz: {error!r}"}
    return as_json(answer)


def as_json(answer: Json) -> str:
    """With null for a number that is not finite, since a browser's JSON has no such number."""
    text = json.dumps(answer, separators=(",", ":"), default=lambda array: array.tolist())
    if "NaN" in text or "Infinity" in text:
        return json.dumps(json.loads(text, parse_constant=lambda name: None))
    return text
