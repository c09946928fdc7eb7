"""All that a player can ask of a Lab. Every command acts at the step that the player is showing.

With two learners, a step here is a tick of the clock that they share: see qviz/run/clock.py.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any

from qviz.algorithms.algorithm import STEP_LIMIT
from qviz.lessons.needs import Need
from qviz.saved.options import PARTS
from qviz.settings import Range
from qviz.typed_json import read_as

StepNumber = Annotated[int, Range("step", 0, STEP_LIMIT, whole=True)]
FrameCount = Annotated[int, Range("count", 1, 200, whole=True)]
Pixels = Annotated[int, Range("size", 0, 10_000, whole=True)]
Learner = Annotated[int, Range("learner", 0, 1, whole=True)]
Speed = Annotated[float, Range("speed", 0, 10_000)]


@dataclass(frozen=True)
class Open:
    """Make the run in a link's query, or else in a saved file."""

    link: str = ""
    file: str = ""  # In base 64.
    whole: bool = False  # Refuse a link that cannot all be used.


@dataclass(frozen=True)
class Frames:
    """Draw some steps, one by one."""

    start: StepNumber = 0
    count: FrameCount = 1


@dataclass(frozen=True)
class Play:
    """Draw a batch of frames from a step on, spaced to suit the request's speed."""

    start: StepNumber = 0


@dataclass(frozen=True)
class Jump:
    """Go on until this episode is finished and this step is reached."""

    episode: int = 0
    until: StepNumber = 0


@dataclass(frozen=True)
class Steer:
    """Move the agent by hand."""

    action: int = 0


@dataclass(frozen=True)
class Paint:
    """Change a cell of the map from this step on, with one of worlds/editing.py's LIVE_BRUSHES."""

    cell: int = 0
    brush: str = "wall"


@dataclass(frozen=True)
class Reset:
    """Forget what was learned, and keep the settings and anything that was painted."""


@dataclass(frozen=True)
class Test:
    """Walk the greedy path once, and leave the run alone."""

    attempt: int = 0  # Seeds any slips.


@dataclass(frozen=True)
class Learners:
    """Add a second learner, trained as far as the first, or remove it."""

    two: bool = True


@dataclass(frozen=True)
class Choices:
    """What the user has changed with the sliders and menus."""

    settings: dict[str, Any] = field(default_factory=dict)
    algorithm: str = ""
    world: str = ""  # Packed, as in a link.
    learner: Learner | None = None  # Whose settings or algorithm they are. None means both.


@dataclass(frozen=True)
class Set(Choices):
    """Make the changes from this step on. Some, such as another world, start a new run."""


@dataclass(frozen=True)
class Relearn(Choices):
    """Learn the run again from its start, as if the changes had always held."""

    episodes: int = 0  # If it is 0, the Lab chooses enough episodes to show something.
    compare: bool = False  # Keep the run on screen as the grey curve, in place of any earlier one.


@dataclass(frozen=True)
class Guess:
    """Mark a prediction of this step's update."""

    text: str = ""


@dataclass(frozen=True)
class Diagnose:
    """Say why it is not learning. A lesson names the only settings that the advice may change."""

    settings: list[str] | None = None
    reset: bool = True


@dataclass(frozen=True)
class Follow:
    """Do what a verdict advised."""

    settings: dict[str, Any] = field(default_factory=dict)
    reset: bool = False
    episodes: int = 0
    learner: Learner = 0


@dataclass(frozen=True)
class Judge:
    """Say which of a challenge's needs the first learner meets, and give its run."""

    needs: tuple[Need, ...] = ()


@dataclass(frozen=True)
class Export:
    """Make a file, or a QR code."""

    kind: str = ""
    start: StepNumber = 0  # Of an animation.
    until: StepNumber = 0
    text: str = ""  # Of a QR code.


Command = (
    Open | Frames | Play | Jump | Steer | Paint | Reset | Test | Learners | Set | Relearn
    | Guess | Diagnose | Follow | Judge | Export
)  # fmt: skip


@dataclass(frozen=True)
class View:
    """The screen that frames are drawn for."""

    width: Pixels = 990  # Of the space that the boards share.
    height: Pixels = 350
    story_height: Pixels = 84  # Below that space. Two learners have it for their boards too.
    chart_width: Pixels = 490
    chart_height: Pixels = 120
    dark: bool = False
    show: list[str] = field(default_factory=lambda: list(PARTS))
    views: list[str] = field(default_factory=list)  # By learner. An unknown one is the default.
    chart: str = ""  # One that does not suit the learners gives way to their usual one.
    all_numbers: bool = False
    with_exact: bool = True  # Whether Q* may be shown. A lesson may not have come to it yet.
    cell: int | None = None  # The state being inspected,
    learner: Learner = 0  # and whose it is.
    predict: bool = False  # Hide each step's update, for the student to work out.
    revealed: StepNumber = 0  # The one step whose update Predict does not hide.
    in_lesson: bool = False
    has_lessons: bool = True  # Whether the host has a Lessons page to point to.


@dataclass(frozen=True)
class Request:
    command: Command
    step: StepNumber = 0  # The step on screen.
    view: View = field(default_factory=View)
    encoder: str = ""  # The id of the FrameEncoder that made the frames which the player holds.
    speed: Speed = 0  # Above 0 during play, when an answer also brings the next batch of frames.


def read_request(sent: object) -> Request:
    return read_as(Request, sent)
