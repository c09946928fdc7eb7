"""The player's own connection. A rerun of the page for each batch of frames would cost too much."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from qviz.errors import InputError
from qviz.lab.request import REQUEST_ID, Request, pack_answer
from qviz.serving.seats import RoomLostError, seats_by_key

FAULT = "Something went wrong in qviz. The server's terminal has the details."


async def serve_player(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        while True:
            try:
                sent = json.loads(await socket.receive_text())
                request_id = int(REQUEST_ID.check(sent["id"]))
            except (KeyError, TypeError, ValueError, RecursionError):
                return await socket.close(reason="That is not a request.")
            await socket.send_bytes(await _answer(request_id, sent))


async def _answer(request_id: int, sent: dict[str, Any]) -> bytes:
    try:
        if seat := seats_by_key.get(str(sent.get("lab"))):
            return await asyncio.wrap_future(seat.answer(Request.read(sent)))
    except RoomLostError:
        pass
    except (InputError, RuntimeError) as error:
        why = str(error) if isinstance(error, InputError) else FAULT
        return pack_answer(request_id, {"refused": why})
    return pack_answer(request_id, {"unknown": True})
