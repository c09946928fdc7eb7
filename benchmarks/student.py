"""What each visitor in the classroom benchmark does, until it is cancelled."""

import asyncio
from dataclasses import dataclass, field
from random import Random
from time import monotonic
from typing import Any

from benchmarks.tab import Player, Tab, opened_lab

SPEED = 30
SECONDS_BETWEEN_SLIDERS = 10
VALUES_IN_A_DRAG, SECONDS_BETWEEN_VALUES = 3, 0.4  # The interval matches choices.js.
CHANCE_OF_REWINDING = 0.3  # In each interval between two slider drags.
LONGEST_REWIND = 300
SHARE_WITH_MORE_SETTINGS_OPEN = 0.25  # Only their drags make Streamlit draw the page again.
# As in qviz/player/play/prefetcher.js.
SECONDS_BUFFERED, SECONDS_BUFFERED_IN_A_DRAG, MOST_SECONDS_FOR_DELAY = 1.5, 0.4, 3
LONGEST_FREEZE = 1.0  # A slider or a rewind that stops the picture for longer counts as a stall.
SLIDERS = {
    "alpha": (0.1, 0.9),
    "gamma": (0.5, 0.99),
    "epsilon": (0.05, 0.6),
    "epsilon_decay": (0.95, 1.0),
}
WORLDS = ("starter", "cliff")


@dataclass
class Tally:
    stalls: int = 0
    errors: list[str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)  # Seconds, for every request.
    freezes: list[float] = field(default_factory=list)  # Seconds, for requests that pause play.
    openings: list[float] = field(default_factory=list)
    heavy_jobs: int = 0
    tabs: list[Tab] = field(default_factory=list)
    players: list[Player] = field(default_factory=list)


class Student:
    def __init__(self, player: Player, rng: Random, tally: Tally) -> None:
        self._player, self._rng, self._tally = player, rng, tally
        self._delay = 0.0
        self._has_more_settings_open = rng.random() < SHARE_WITH_MORE_SETTINGS_OPEN
        self._set_clock()

    def _set_clock(self) -> None:
        self._step_0_at = monotonic() - self._player.step / SPEED

    @property
    def _buffer_empty_at(self) -> float:
        return self._step_0_at + (self._player.last + 1) / SPEED

    def _update_step_on_screen(self) -> None:
        step = int((monotonic() - self._step_0_at) * SPEED)
        self._player.step = max(min(step, self._player.last), self._player.step)

    async def work(self) -> None:
        await self._ask_and_wait("play", start=0)
        seconds = self._rng.uniform(0, SECONDS_BETWEEN_SLIDERS)
        while True:
            slider_at = monotonic() + seconds
            if self._rng.random() < CHANCE_OF_REWINDING:
                await self._play_until(slider_at - self._rng.uniform(0, seconds))
                await self._rewind()
            await self._play_until(slider_at)
            await self._slide()
            seconds = slider_at + SECONDS_BETWEEN_SLIDERS - monotonic()

    async def _play_until(self, then: float, seconds_buffered: float = SECONDS_BUFFERED) -> None:
        while True:
            buffered = seconds_buffered + min(self._delay, MOST_SECONDS_FOR_DELAY)
            await asyncio.sleep(min(self._buffer_empty_at - buffered, then) - monotonic())
            self._update_step_on_screen()
            if (asked := monotonic()) >= then:
                return
            buffer_empty_at = self._buffer_empty_at
            await self._player.ask("play", start=self._player.last, speed=SPEED)
            self._delay = monotonic() - asked
            self._tally.waits.append(self._delay)
            if (late := monotonic() - buffer_empty_at) > 0:
                self._tally.stalls += 1
                self._step_0_at += late

    async def _slide(self) -> None:
        """A drag of about a second, of which the player sends a few values."""
        name, (low, high) = self._rng.choice(list(SLIDERS.items()))
        for _ in range(VALUES_IN_A_DRAG):
            await self._ask_and_wait("set", settings={name: round(self._rng.uniform(low, high), 2)})
            await self._play_until(monotonic() + SECONDS_BETWEEN_VALUES, SECONDS_BUFFERED_IN_A_DRAG)
        if self._has_more_settings_open:
            await self._player.report()

    async def _rewind(self) -> None:
        """Drag the scrubber back, look for a moment, and press Play."""
        player = self._player
        step = max(player.step - self._rng.randrange(LONGEST_REWIND), 0)
        await self._ask_and_wait("frames", start=step, speed=0)
        nearby = player.answer["nearby"]
        player.step, start = step, max(step - nearby, 0)
        await player.ask("frames", start=start, count=step - start + nearby)
        await self._ask_and_wait("play", start=player.last)

    async def _ask_and_wait(self, command: str, speed: int = SPEED, **fields: Any) -> None:
        asked = monotonic()
        await self._player.ask(command, speed=speed, **fields)
        self._delay = held = monotonic() - asked
        self._tally.waits.append(held)
        self._tally.freezes.append(held)
        self._tally.stalls += held > LONGEST_FREEZE
        self._set_clock()


async def study(site: str, number: int, tally: Tally) -> None:
    arrived, query = monotonic(), f"world={WORLDS[number % len(WORLDS)]}&seed={number}"
    async with opened_lab(site, query, number) as (tab, player):
        tally.openings.append(monotonic() - arrived)
        tally.tabs.append(tab)
        tally.players.append(player)
        await Student(player, Random(number), tally).work()


async def compare(site: str, tally: Tally) -> None:
    """The largest experiment that the page takes, again and again."""
    async with Tab.opened(site, "compare") as tab:
        tab.enter("Seeds", double_value=1000)
        tab.enter("Episodes", double_value=1000)
        while True:
            await tab.press("run")
            await tab.poll_until_settled()
            tally.heavy_jobs += 1


async def train_a_network(site: str, tally: Tally) -> None:
    """Repeatedly jump DQN to its step limit. Unlike Compare, this runs in a Lab's process."""
    async with opened_lab(site, "algorithm=dqn") as (_, player):
        while True:
            answer = await player.ask("jump", episode=100_000)
            while answer.get("goal"):
                answer = await player.ask("jump", **answer["goal"])
            await player.ask("reset")
            tally.heavy_jobs += 1
