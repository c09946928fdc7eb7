"""A relay between the browser and a test's own server, which can be slow or fail."""

import asyncio
from contextlib import suppress
from threading import Thread


class Wifi:
    def __init__(self, server_port):
        self.round_trip = 0.0
        self._server_port, self._down, self._lines = server_port, False, set()
        self._loop = asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, daemon=True).start()
        self._relay = self._call(asyncio.start_server(self._connect, "127.0.0.1"))
        self.address = f"http://localhost:{self._relay.sockets[0].getsockname()[1]}"

    def _call(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def drop(self, silently=False):
        """Break every connection, and refuse new ones. Silently, neither end is told."""
        self._down = True
        for line in list(self._lines):
            line.dead = True
            if not silently:
                self._loop.call_soon_threadsafe(line.transport.abort)

    def restore(self):
        self._down = False

    def reset(self):
        """The browser keeps spare connections, and would wait for ever on a dead one."""
        self.drop()
        self._call(asyncio.sleep(0))
        self._lines.clear()
        self.round_trip = 0.0
        self.restore()

    def close(self):
        self.drop()
        self._loop.call_soon_threadsafe(self._relay.close)

    async def _connect(self, from_browser, to_browser):
        if self._down:
            return to_browser.transport.abort()
        try:
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server_port)
        except ConnectionRefusedError:
            return to_browser.transport.abort()
        await asyncio.gather(
            self._carry(from_browser, to_server), self._carry(from_server, to_browser)
        )
        return None

    async def _carry(self, source, line):
        line.dead = False
        self._lines.add(line)
        with suppress(OSError):
            while data := await source.read(1 << 20):
                if not line.dead:
                    self._loop.call_later(self.round_trip / 2, line.write, data)
        self._loop.call_later(self.round_trip / 2, line.close)
