import asyncio
import gzip
from concurrent.futures import ThreadPoolExecutor

from starlette.staticfiles import StaticFiles

from qviz.ui.server.compressed import CompressedOnce


def test_a_visitor_who_leaves_in_mid_file_does_not_cut_it_short_for_the_next(tmp_path):
    (tmp_path / "long.js").write_bytes(script := b"step();\n" * 100_000)
    app, sent = CompressedOnce(StaticFiles(directory=tmp_path)), []
    request = {"type": "http", "method": "GET", "path": "/long.js"}
    request["headers"] = [(b"accept-encoding", b"gzip")]

    async def has_left():
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor() as thread:  # The browser tests leave a loop running in this one.
        for receive in (has_left, asyncio.Queue().get):
            thread.submit(asyncio.run, app(request, receive, send)).result()
    assert gzip.decompress(sent[-1]["body"]) == script
