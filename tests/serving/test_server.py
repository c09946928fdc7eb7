import subprocess
import sys

import pytest

from qviz.ui.server.same_origin import SameOriginOnly


@pytest.mark.parametrize(
    ("origin", "answer"),
    [
        (b"http://localhost:8501", "welcome"),
        (b"http://localhost:9999", "websocket.close"),
        (b"https://elsewhere.example", "websocket.close"),
    ],
)
def test_only_the_labs_own_page_may_connect(origin, answer):
    heard = []

    async def app(scope, receive, send):
        heard.append("welcome")

    async def send(message):
        heard.append(message["type"])

    scope = {"type": "websocket", "headers": [(b"host", b"localhost:8501"), (b"origin", origin)]}
    with pytest.raises(StopIteration):  # Nothing here waits, so it needs no event loop.
        SameOriginOnly(app)(scope, None, send).send(None)
    assert heard == [answer]


def test_pandas_is_loaded_before_any_visitor_comes():
    code = """
import asyncio, sys
from qviz.ui.server import lifespan as module
module.stop_unused_processes = module.classic_job = lambda *_: None
async def start():
    async with module.lifespan(None):
        sys.exit("pandas" not in sys.modules)
asyncio.run(start())
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
