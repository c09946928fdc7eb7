"""How many frames a player gets. A busy server shows fewer steps, and keeps their speed."""

from math import ceil
from typing import NamedTuple

SECONDS_PER_BATCH = 1.0
FEWEST_IN_A_BATCH = 2
LONGEST_STRIDE = 1000
SMOOTH_RATE, LOWEST_RATE = 60, 1  # Frames a second.
# Of a core: what one player's frames may use, and all players'. Half as many again are made and
# never shown, since a slider or a rewind comes first.
ONE_SHARE, ALL_SHARES = 0.4, 0.7
DELAY_THAT_HALVES = 0.18  # Seconds. The longer that requests wait, the fewer frames are drawn.
MOST_NEARBY = 24
SECONDS_TO_LOOK_AROUND = 0.15


class ServerLoad(NamedTuple):
    """How busy the server is."""

    players: int = 1
    delay: float = 0.0  # Seconds that requests have lately waited for their turn.
    share: float = ONE_SHARE

    @property
    def slack(self) -> float:
        """From 1, with no waiting, down toward 0."""
        return 1 / (1 + (self.delay / DELAY_THAT_HALVES) ** 3)


IDLE = ServerLoad()


class Batch(NamedTuple):
    frames: int
    stride: float  # Steps from one to the next, on average.


class FrameBudget:
    """Knows how long one player's frames take, and so how many it can be given."""

    _seconds_per_frame = 1e-4

    def note(self, seconds: float) -> None:
        """Record how long a frame took to make."""
        self._seconds_per_frame = (self._seconds_per_frame + seconds) / 2

    def batch(self, speed: float, load: ServerLoad) -> Batch:
        share = min(load.share, ALL_SHARES * load.slack / load.players)
        rate = max(min(SMOOTH_RATE, share / self._seconds_per_frame), LOWEST_RATE)
        stride = min(max(speed / rate, 1), LONGEST_STRIDE)
        seconds = SECONDS_PER_BATCH + min(2 * load.delay, SECONDS_PER_BATCH)
        return Batch(max(ceil(speed * seconds / stride), FEWEST_IN_A_BATCH), stride)

    def nearby(self, load: ServerLoad) -> int:
        """An even number of steps to fetch each way when paused, so Step and Back are instant."""
        affordable = min(SECONDS_TO_LOOK_AROUND / self._seconds_per_frame, MOST_NEARBY)
        return 2 * ceil(affordable * load.slack / 2)
