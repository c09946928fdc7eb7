"""A browser tab without the browser: Streamlit's protocol, and the player's."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PurePosixPath
from typing import Any, Self
from urllib.parse import parse_qsl, urljoin
from uuid import uuid4

import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.protocol import Json, PlayerState
from qviz.saved.link import read_query
from qviz.ui.components import ADDRESS_BAR, LAB, PRESSES

# The boards' size in some common windows. Students with the same size share cached shapes.
SIZES = [(992, 378), (1078, 330), (1152, 440), (1248, 395), (1632, 560), (892, 440), (736, 400)]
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
    """Tracks the page's widgets and, like a browser, sends their values with each rerun."""

    def __init__(self, socket: ClientConnection, page: str, query: str, browser: str) -> None:
        self.browser = browser
        self.widgets: dict[str, Any] = {}  # By label.
        self.data: dict[str, Json] = {}  # What the page tells each JavaScript module.
        self.polling: tuple[str, float] | None = None  # A fragment, and its interval.
        self.bytes_received = 0
        self._socket, self._page, self._query = socket, page, query
        self._states: dict[str, WidgetState] = {}
        self._component_ids: dict[str, str] = {}
        self._lock = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def opened(cls, site: str, page: str = "", query: str = "") -> AsyncIterator[Self]:
        browser, protocols = uuid4().hex, [Subprotocol("streamlit")]
        async with socket_to(f"{site}/_stcore/stream", browser, subprotocols=protocols) as socket:
            tab = cls(socket, page, query, browser)
            await tab.rerun()
            if asker := tab.data.get(ADDRESS_BAR, {}).get("asker"):  # It asks for its URL first.
                await tab.tell(ADDRESS_BAR, asker=asker, query=query)
            yield tab

    def enter(self, label: str, **value: Any) -> None:
        widget_id = self.widgets[label].id
        self._states[widget_id] = WidgetState(id=widget_id, **value)

    async def press(self, key: str) -> None:
        await self.tell(PRESSES, key=key, listener=self.data[PRESSES]["listener"], at=uuid4().hex)

    async def tell(self, module: str, **message: Any) -> None:
        """Send a message to the page, as one of its JavaScript modules would."""
        component, sent = self._component_ids[module], json.dumps({"message": message})
        self._states[component] = WidgetState(id=component, json_value=sent)
        await self.rerun()

    async def poll_until_settled(self) -> None:
        while self.polling:
            fragment, interval = self.polling
            await asyncio.sleep(interval)
            await self.rerun(fragment=fragment)

    async def rerun(self, fragment: str = "") -> None:
        async with self._lock, asyncio.timeout(LONGEST_WAIT):
            sent, polling, self.polling = BackMsg(), self.polling, None
            state = sent.rerun_script
            state.page_name, state.query_string = self._page, self._query
            state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
            state.widget_states.widgets.extend(self._states.values())
            await self._socket.send(sent.SerializeToString())
            while (ending := self._handle(await self._socket.recv(decode=False))) is None:
                pass
            if ending == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY:
                self.polling = self.polling or polling

    def _handle(self, data: bytes) -> int | None:
        """Process one message from Streamlit. Returns the script's end status, if it ended."""
        self.bytes_received += len(data)
        received = ForwardMsg.FromString(data)
        kind = received.WhichOneof("type")
        if kind == "auto_rerun":
            self.polling = received.auto_rerun.fragment_id, received.auto_rerun.interval
        elif kind == "delta" and (name := received.delta.new_element.WhichOneof("type")):
            self._place(name, getattr(received.delta.new_element, name))
        elif kind == "script_finished":
            if received.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return int(received.script_finished)
            self.polling = None
        return None

    def _place(self, kind: str, element: Any) -> None:
        if kind == "exception" or (kind == "html" and 'role="alert"' in element.body):
            raise ServerError(str(element))
        if kind == "bidi_component":
            (data,) = orjson.loads(element.json)
            module = PurePosixPath(data["module"]).stem
            self.data[module], self._component_ids[module] = data, element.id
        elif kind == "number_input":
            self.widgets[element.label] = element


class Player(PlayerState):
    """A player with its own WebSocket, separate from the tab's Streamlit connection."""

    def __init__(self, tab: Tab, socket: ClientConnection, size: tuple[int, int]) -> None:
        super().__init__({"width": size[0], "height": size[1]})
        self.frames_received = self.steps_received = 0
        self._tab, self._socket = tab, socket

    async def ask(self, name: str, **fields: Any) -> Json:
        last = self.last
        async with asyncio.timeout(LONGEST_WAIT):
            await self._socket.send(self.request(name, **fields))
            while not (packed := await self._socket.recv(decode=False)):
                pass  # An empty message is a heartbeat.
        self._tab.bytes_received += len(packed)
        answer = self.receive(packed)
        if trouble := answer.keys() & {"problem", "lost"}:
            raise ServerError(str({field: answer[field] for field in trouble}))
        if name == "play" and not answer.get("restart"):
            self.frames_received += len(answer["frames"])
            self.steps_received += self.last - last
        return answer

    async def report(self) -> None:
        """Have the page drawn again for these settings, as qviz/ui/js/lab.js does."""
        query = self.answer["address"][1:]
        link, settings = dict(parse_qsl(query)), read_query(query).bookmark.recipe.last_settings
        await self._tab.tell(
            LAB, name=self._tab.data[LAB]["name"], world=link["map"], algorithm=link["algorithm"],
            settings=settings._asdict(), relearn=False, lastEntry=0,
            versus=None, learner=None, hasControls=True,
        )  # fmt: skip


@asynccontextmanager
async def opened_lab(site: str, query: str, number: int = 0) -> AsyncIterator[tuple[Tab, Player]]:
    async with (
        Tab.opened(site, query=query) as tab,
        socket_to(urljoin(site, tab.data[LAB]["socket"]), tab.browser) as socket,
    ):
        player = Player(tab, socket, SIZES[number % len(SIZES)])
        await player.ask("open", link=query)
        await player.report()
        yield tab, player
