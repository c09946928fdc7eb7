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
