"""Answers the Lessons page, which sends all that is needed each time. Nothing is kept here."""

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from qviz.errors import InputError
from qviz.lab.local import as_json
from qviz.lab.reading import read_as
from qviz.lessons.library import read_library
from qviz.lessons.panel import PanelRequest, answer_panel
from qviz.text_files import check_size

LARGEST_REQUEST = 5_000_000  # A browser stores no more than this.


async def serve_lessons(request: Request) -> Response:
    try:
        body = b""
        async for piece in request.stream():
            check_size(body := body + piece, LARGEST_REQUEST, "Your progress")
        asked = read_as(PanelRequest, orjson.loads(body))
        answer = await run_in_threadpool(lambda: answer_panel(read_library(), asked))
    except (InputError, orjson.JSONDecodeError) as error:
        answer = {"problem": str(error)}
    return Response(as_json(answer), media_type="application/json")
