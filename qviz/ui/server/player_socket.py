"""A player's own connection, with a Lab that lasts as long as it does.

Frames do not go through Streamlit, since a rerun of the page costs as much as a batch of them.
"""

import asyncio
from contextlib import closing, suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from qviz.errors import InputError
from qviz.serving.lab_process import pack_answer
from qviz.serving.lab_proxy import LabLostError, LabProxy

HEARTBEAT_SECONDS = 1


async def serve_player(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            with closing(LabProxy()) as lab:
                while True:
                    await _answer(socket, lab, await socket.receive_text())
        except InputError as error:  # There is no Lab to be had.
            await socket.receive_text()
            await socket.send_bytes(pack_answer({"problem": str(error)}))
        except (LabLostError, KeyError):  # A KeyError is a message that was not text.
            pass  # The player will connect again, and give a new Lab its run.
        await socket.close()


async def _answer(socket: WebSocket, lab: LabProxy, request: str) -> None:
    answer = asyncio.wrap_future(lab.ask(request))
    while not (await asyncio.wait([answer], timeout=HEARTBEAT_SECONDS))[0]:
        # A heartbeat, or a slow answer would look like a lost connection.
        await socket.send_text("")
    await socket.send_bytes(answer.result())
