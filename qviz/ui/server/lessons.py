"""Answers the Lessons page, which sends all that is needed each time. Nothing is kept here."""

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from qviz.errors import InputError
from qviz.lab.local import as_json
from qviz.lessons.author import tell_the_teacher
from qviz.lessons.panel import PanelRequest, answer_panel
from qviz.text_files import check_size
from qviz.typed_json import read_as

LARGEST_REQUEST = 5_000_000  # A browser stores no more than this.


async def serve_lessons(request: Request) -> Response:
    try:
        body = b""
        async for piece in request.stream():
            check_size(body := body + piece, LARGEST_REQUEST, "Your progress")
        asked = read_as(PanelRequest, orjson.loads(body))
        answer = await run_in_threadpool(lambda: answer_panel(tell_the_teacher().lessons, asked))
    except (InputError, orjson.JSONDecodeError) as error:
        answer = {"problem": str(error)}
    return Response(as_json(answer), media_type="application/json")
