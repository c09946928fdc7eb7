"""A browser tab without the browser: Streamlit's protocol, and the player's."""

import asyncio
import json
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import Any, Self
from urllib.parse import urljoin
from uuid import uuid4

import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

# The room for the boards in some common windows. Students who share one also share some drawing.
ROOMS = [(992, 378), (1078, 330), (1152, 440), (1248, 395), (1632, 560), (892, 440), (736, 400)]
LONGEST_WAIT = 60


class ServerError(Exception):
    """What a visitor would see as an error."""


def socket_to(address: str, browser: str, **options: Any) -> connect:
    """`browser` is the cookie by which a proxy keeps it with one replica."""
    options |= {
        "max_size": None,
        "ping_interval": None,
        "open_timeout": LONGEST_WAIT,
        "proxy": None,
    }
    return connect(address, additional_headers={"Cookie": f"qviz={browser}"}, **options)


class Tab:
    """It holds what is on the page, and sends every widget's value with each rerun."""

    def __init__(self, socket: ClientConnection, page: str, query: str, browser: str) -> None:
        self.browser = browser
        self.widgets: dict[str, Any] = {}  # By label.
        self.player: dict[str, Any] = {}  # What the page tells the player.
        self.polling: tuple[str, float] | None = None  # A fragment, and its interval.
        self.bytes_heard = 0
        self._socket, self._page, self._query = socket, page, query
        self._states: dict[str, WidgetState] = {}
        self._player_id = ""
        self._lock = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def opened(cls, site: str, page: str = "", query: str = "") -> AsyncIterator[Self]:
        browser, protocols = uuid4().hex, [Subprotocol("streamlit")]
        async with socket_to(f"{site}/_stcore/stream", browser, subprotocols=protocols) as socket:
            tab = cls(socket, page, query, browser)
            await tab.rerun()
            if asker := tab.player.get("asker"):  # The page waits to hear its address.
                await tab.tell(asker=asker, query=query)
            yield tab

    def enter(self, label: str, **value: Any) -> None:
        widget_id = self.widgets[label].id
        self._states[widget_id] = WidgetState(id=widget_id, **value)

    async def press(self, label: str) -> None:
        await self.rerun(WidgetState(id=self.widgets[label].id, trigger_value=True))

    async def tell(self, **message: Any) -> None:
        """What the player, or whichever component the page has, would send."""
        sent = json.dumps({"message": message})
        self._states[self._player_id] = WidgetState(id=self._player_id, json_value=sent)
        await self.rerun()

    async def poll_until_settled(self) -> None:
        while self.polling:
            fragment, interval = self.polling
            await asyncio.sleep(interval)
            await self.rerun(fragment=fragment)

    async def rerun(self, *clicks: WidgetState, fragment: str = "") -> None:
        async with self._lock, asyncio.timeout(LONGEST_WAIT):
            sent, polling, self.polling = BackMsg(), self.polling, None
            state = sent.rerun_script
            state.page_name, state.query_string = self._page, self._query
            state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
            state.widget_states.widgets.extend([*self._states.values(), *clicks])
            await self._socket.send(sent.SerializeToString())
            while (ending := self._hear(await self._socket.recv(decode=False))) is None:
                pass
            if ending == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY:
                self.polling = self.polling or polling

    def _hear(self, data: bytes) -> int | None:
        """How the script ended, if it has."""
        self.bytes_heard += len(data)
        heard = ForwardMsg.FromString(data)
        kind = heard.WhichOneof("type")
        if kind == "auto_rerun":
            self.polling = heard.auto_rerun.fragment_id, heard.auto_rerun.interval
        elif kind == "delta" and (name := heard.delta.new_element.WhichOneof("type")):
            self._place(name, getattr(heard.delta.new_element, name))
        elif kind == "script_finished":
            if heard.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return int(heard.script_finished)
            self.polling = None
        return None

    def _place(self, kind: str, element: Any) -> None:
        if kind == "exception" or (kind == "html" and 'role="alert"' in element.body):
            raise ServerError(str(element))
        if kind == "bidi_component":
            self.player, self._player_id = orjson.loads(element.json), element.id
        elif kind in ("slider", "number_input", "button"):
            self.widgets[element.label] = element
            if kind == "slider" and element.set_value:
                self.enter(element.label, double_array_value={"data": element.value})


class Player:
    """It knows which steps it holds frames for, and draws none of them."""

    def __init__(self, tab: Tab, socket: ClientConnection, room: tuple[int, int]) -> None:
        self._view = {"width": room[0], "height": room[1], "chartWidth": 320, "chartHeight": 114}
        self.answer: dict[str, Any] = {}
        self.shown = self.last = 0
        self.frames_heard = self.steps_heard = 0
        self._tab, self._socket, self._tape, self._ids = tab, socket, "", count()

    async def ask(self, command: str, **fields: Any) -> dict[str, Any]:
        held = {"run": self.answer.get("run"), "tape": self._tape, "shown": self.shown}
        sent = {"id": next(self._ids), "lab": self._tab.player["lab"], "view": self._view}
        async with asyncio.timeout(LONGEST_WAIT):
            await self._socket.send(json.dumps(sent | held | fields | {"command": command}))
            packed = await self._socket.recv(decode=False)
        self._tab.bytes_heard += len(packed)
        self.answer = orjson.loads(zlib.decompress(packed))
        answer: dict[str, Any] = self.answer
        if trouble := answer.keys() & {"problem", "refused", "unknown", "lost"}:
            raise ServerError(str({name: answer[name] for name in trouble}))
        if frames := answer.get("frames"):
            if command == "play" and not answer.get("cut"):
                self.frames_heard += len(frames)
                self.steps_heard += frames[-1]["step"] - self.last
            self._tape, self.last = answer["tape"], frames[-1]["step"]
        self.shown = answer.get("show", self.shown)
        return answer

    async def refresh_page(self) -> None:
        """The reruns that the real player asks for, so that the sliders follow the run."""
        stale = self.answer.get("stale")
        while stale or self._tab.player["awaited"]:
            stale = False
            await self._tab.tell(seen=self._tab.player["awaited"])


@asynccontextmanager
async def opened_lab(site: str, query: str, seat: int = 0) -> AsyncIterator[tuple[Tab, Player]]:
    async with (
        Tab.opened(site, query=query) as tab,
        socket_to(urljoin(site, tab.player["socket"]), tab.browser) as socket,
    ):
        player = Player(tab, socket, ROOMS[seat % len(ROOMS)])
        await player.ask("frames")
        yield tab, player
