"""Every setting's range, default and help, declared once for sliders, flags, links and Python."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

from qviz.errors import InputError, likeliest, quoted, unknown
from qviz.rl.settings import MOST_N_STEPS, MOST_PLANNING_STEPS, Settings

LARGEST_WHOLE = 2**53 - 1  # Beyond this a browser cannot hold a whole number exactly.
LARGEST_REWARD = 1_000_000_000


@dataclass(frozen=True)
class Range:
    """The allowed values of a number, and its name for error messages."""

    name: str
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    @property
    def span(self) -> str:
        """The range in words."""
        if math.isinf(self.low) and math.isinf(self.high):
            return "a finite number"
        kind = "a whole number" if self.whole else "a number"
        return f"{kind} from {self.low:,} to {self.high:,}"

    def check(self, value: object) -> Any:
        """The value as an int if the range is whole, otherwise as a float."""
        if isinstance(value, Real) and not isinstance(value, bool):
            number = int(value) if isinstance(value, Integral) else float(value)
            # A comparison, unlike isfinite, also copes with an int too large for a float.
            if self.low <= number <= self.high and abs(number) <= math.nextafter(math.inf, 0):
                if not self.whole:
                    return float(number)
                if number == int(number):
                    return int(number)
        raise self._refusal(value)

    def parse(self, text: str) -> Any:
        """The number that someone typed in a flag or a link."""
        # 1.000 is a thousand in much of Europe.
        if self.whole and re.fullmatch(r"[1-9]\d{0,2}\.000", text):
            one, other = text.replace(".", ""), text.removesuffix(".000")
            raise InputError(f"{self.name} {text} could be {one} or {other}. Write one of those.")
        try:
            return self.check(float(text.replace("−", "-")))
        except ValueError:
            raise self._refusal(text) from None

    def _refusal(self, value: object) -> InputError:
        return InputError(f"{self.name} must be {self.span}, not {quoted(value)}.")


class Slider(NamedTuple):
    """The part of a setting's range that is worth dragging through."""

    low: float
    high: float
    step: float


@dataclass(frozen=True, kw_only=True)
class Setting(Range):
    """A number that the user chooses."""

    default: float
    label: str
    symbol: str  # Short enough for a mark on a chart.
    help: str
    slider: Slider | None = None
    restarts: bool = False  # True if it shapes the run from step 0, so it cannot change mid-run.
    shared: bool = True  # False if it is used only by algorithms that list it in own_settings.
    tabular: bool = False  # True if it means nothing to a network.
    of_world: bool = False  # True if it takes the place of one of the world's own numbers.
    stops: tuple[float, ...] = ()  # The slider's values, if they are not evenly spaced.
    # It has an effect only while each of these other settings is one of these words.
    needs: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    def has_effect(self, others: Mapping[str, Any]) -> bool:
        return all(SETTINGS[n].written(others[n]) in words for n, words in self.needs.items())

    @property
    def has_slider(self) -> bool:
        return bool(self.slider or self.stops)

    def written(self, value: float) -> Any:
        """The value as people write it."""
        return value


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    """A setting that is one of a few words. It is stored as the word's index."""

    words: tuple[str, ...] = ("off", "on")

    @property
    def is_switch(self) -> bool:
        return self.words == Choice.words

    @property
    def span(self) -> str:
        return f"{', '.join(self.words[:-1])} or {self.words[-1]}"

    def check(self, value: object) -> Any:
        if isinstance(value, str) and value.lower() in self.words:
            return self.words.index(value.lower())
        return super().check(int(value) if isinstance(value, bool) and self.is_switch else value)

    def parse(self, text: str) -> Any:
        return self.check(text) if text.lower() in self.words else super().parse(text)

    def written(self, value: float) -> Any:
        return self.words[int(value)]


_EPSILON_GREEDY = {"explore": ("epsilon-greedy",)}

_DECLARED = (
    Setting(
        "alpha", 0, 1, default=0.5, slider=Slider(0, 1, 0.01), tabular=True,
        label="α learning rate", symbol="α",
        help="How far a value moves toward its target in one update. "
        "0 learns nothing; 1 forgets the old value completely.",
    ),
    Setting(
        "gamma", 0, 1, default=0.9, slider=Slider(0, 1, 0.01),
        label="γ discount", symbol="γ",
        help="What a reward one step later is worth now. "
        "0 cares only about the next reward; 1 waits for as long as it takes.",
    ),
    Setting(
        "epsilon", 0, 1, default=0.3, slider=Slider(0, 1, 0.01), needs=_EPSILON_GREEDY,
        label="ε exploration", symbol="ε",
        help="The chance of picking any action at random instead of the best one known. "
        "0 always exploits; 1 always explores.",
    ),
    Setting(
        "epsilon_decay", 0, 1, default=0.99, slider=Slider(0.9, 1, 0.001),
        needs=_EPSILON_GREEDY | {"epsilon_schedule": ("multiply", "approach")},
        label="ε decay per episode", symbol="decay",
        help="ε is multiplied by this at the end of every episode. "
        "1 keeps it constant; 0.99 halves it in about 70 episodes.",
    ),
    Setting(
        "epsilon_episodes", 1, LARGEST_WHOLE, whole=True, default=100,
        stops=(10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000),
        needs=_EPSILON_GREEDY | {"epsilon_schedule": ("linear",)},
        label="Episodes to the floor", symbol="episodes to floor",
        help="How long the linear schedule takes to fall, counted from when ε was last set.",
    ),
    Setting(
        "temperature", 0.000001, LARGEST_REWARD, default=0.1, needs={"explore": ("softmax",)},
        stops=(0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 100),
        label="τ temperature", symbol="τ",
        help="An action that is worth τ more than another is 2.7 times as likely. "
        "A low τ nearly always exploits; a high one chooses almost at random.",
    ),
    Setting(
        "n_steps", 1, MOST_N_STEPS, whole=True, default=4, slider=Slider(1, 32, 1), shared=False,
        label="n real rewards", symbol="n",
        help="How many real rewards a target holds before it draws on a guess. "
        "1 is plain SARSA; as many as the episode has is Monte Carlo.",
    ),
    Setting(
        "trace_decay", 0, 1, default=0.8, slider=Slider(0, 1, 0.01), shared=False,
        label="λ trace length", symbol="λ",
        help="How much of a surprise is passed back to each earlier move. "
        "0 passes none back; 1 fades it only by γ.",
    ),
    Setting(
        "planning_steps", 0, MOST_PLANNING_STEPS, whole=True, default=5, shared=False,
        slider=Slider(0, 50, 1),
        label="Planning steps", symbol="planning",
        help="How many remembered moves are replayed after each real one. 0 is plain Q-learning.",
    ),
    Setting(
        "bonus", 0, LARGEST_REWARD, default=0.001, shared=False,
        stops=(0, 0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1),
        label="κ bonus", symbol="κ",
        help="A replayed move earns κ × √(steps since it was really made), "
        "so the agent goes back to see whether the world has changed.",
    ),
    Setting(
        "threshold", 0, LARGEST_REWARD, default=0.0001, shared=False,
        stops=(0, 0.000001, 0.00001, 0.0001, 0.001, 0.01, 0.1, 1),
        label="θ threshold", symbol="θ",
        help="A remembered move is queued for replay only if its TD error is larger than this.",
    ),
    Setting(
        "tolerance", 0, LARGEST_REWARD, default=0.01, shared=False,
        stops=(0.000001, 0.00001, 0.0001, 0.001, 0.01, 0.1, 1, 10),
        label="Evaluation tolerance", symbol="tolerance",
        help="The policy is improved once a sweep changes no value by more than this, "
        "or after 100 sweeps.",
    ),
    Choice(
        "policy", 0, 1, whole=True, default=0, shared=False, restarts=True,
        words=("random", "optimal"), label="Policy to evaluate", symbol="policy",
        help="Random takes every move with the same chance. Optimal is the best for this world "
        "and γ, worked out in advance.",
    ),
    Setting(
        "learning_rate", 0, 1, default=0.001, shared=False,
        stops=(0, 0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
        label="Network step size", symbol="step size",
        help="About how far Adam moves each weight in one update. It is far smaller than a "
        "table's α, because every weight affects every value.",
    ),
    Choice(
        "replay", 0, 1, whole=True, default=1, shared=False,
        label="Experience replay", symbol="replay",
        help="Train on remembered moves as well as the latest. "
        "Without it, the network forgets the places where it has not been lately.",
    ),
    Choice(
        "target_network", 0, 1, whole=True, default=1, shared=False,
        label="Target network", symbol="target",
        help="Take next values from a copy of the network that is refreshed every 100 steps. "
        "Without it, each update moves its own target.",
    ),
    Choice(
        "inputs", 0, 2, whole=True, default=0, shared=False, restarts=True,
        words=("coordinates", "one-hot", "pixels"), label="The network sees", symbol="inputs",
        help="Coordinates say which cells are near each other. One-hot gives each cell an input "
        "of its own, and does not. Pixels are a blurred picture of the board.",
    ),
    Setting(
        "slip", 0, 1, default=0.0, slider=Slider(0, 1, 0.01), of_world=True,
        label="Slip", symbol="slip",
        help="The chance that a move turns sideways, half to each side.",
    ),
    Setting(
        "step_reward", -LARGEST_REWARD, LARGEST_REWARD, default=0.0, slider=Slider(-2, 1, 0.01),
        of_world=True, label="Step reward", symbol="step reward",
        help="What an ordinary step pays. Below 0, the agent has a reason to hurry.",
    ),
    Choice(
        "explore", 0, 1, whole=True, default=0,
        words=("epsilon-greedy", "softmax"), label="Explore by", symbol="explore",
        help="Epsilon-greedy sometimes picks any action, however poor. Softmax gives each a "
        "chance that grows with its value.",
    ),
    Choice(
        "epsilon_schedule", 0, 3, whole=True, default=0, needs=_EPSILON_GREEDY,
        words=("multiply", "approach", "linear", "inverse"), label="ε schedule", symbol="schedule",
        help="After each episode, multiply applies the decay to ε, and approach to its height "
        "above the floor. Linear falls in equal steps. Inverse is ε / (episodes + 1).",
    ),
    Setting(
        "epsilon_min", 0, 1, default=0.0, slider=Slider(0, 1, 0.01), needs=_EPSILON_GREEDY,
        label="Exploration floor", symbol="floor",
        help="Decay stops when ε reaches this. It never raises ε.",
    ),
    Setting(
        "alpha_power", 0, 10, default=0.0, slider=Slider(0, 1, 0.05), tabular=True,
        label="Learning rate fade", symbol="fade",
        help="A value's Nth update uses α divided by N to this power. 0 keeps α constant; "
        "above 0.5 and up to 1, values settle even in a random world.",
    ),
    Setting(
        "max_steps", 1, LARGEST_WHOLE, whole=True, default=1000,
        label="Time limit in steps", symbol="limit",
        help="An episode is cut off after this many steps. "
        "That is not an ending: the last update still counts the next cell's value.",
    ),
    Setting(
        "initial_q", default=0.0, restarts=True, tabular=True,
        label="Initial Q", symbol="Q₀",
        help="The first value of every entry. A high one makes untried actions look good.",
    ),
    Setting(
        "seed", 0, LARGEST_WHOLE, whole=True, default=0, restarts=True,
        label="Seed", symbol="seed",
        help="The same seed and settings always give the same run.",
    ),
)  # fmt: skip

SETTINGS: Mapping[str, Setting] = {setting.name: setting for setting in _DECLARED}
WORLD_SETTINGS = tuple(name for name, setting in SETTINGS.items() if setting.of_world)
EXPLORATION = ("explore", *(name for name, setting in SETTINGS.items() if setting.needs))

# What tutorials and other libraries call things. These get a hint, and are not accepted.
OTHER_NAMES: Mapping[str, str] = {
    other: name
    for name, others in {
        "alpha": "α lr step_size learn_rate",
        "gamma": "γ discount discount_factor discount_rate",
        "epsilon": "ε eps exploration exploration_rate max_exploration_rate max_epsilon "
        "epsilon_max start_epsilon epsilon_start eps_start initial_epsilon",
        "epsilon_decay": "decay decay_rate decay_factor eps_decay epsilon_decay_rate "
        "exploration_decay exploration_decay_rate",
        "epsilon_min": "min_epsilon min_eps eps_min min_exploration_rate final_epsilon "
        "epsilon_final end_epsilon epsilon_end eps_end",
        "trace_decay": "λ lambda lam lmbda",
        "n_steps": "n n_step nstep",
        "bonus": "κ kappa",
        "threshold": "θ theta",
        "temperature": "τ tau temp",
        "epsilon_schedule": "schedule decay_schedule decay_type",
        "epsilon_episodes": "decay_episodes epsilon_decay_episodes exploration_episodes",
        "explore": "boltzmann softmax action_selection",
        "planning_steps": "planning n_planning",
        "alpha_power": "alpha_decay lr_decay learning_rate_decay",
        "max_steps": "time_limit max_episode_steps max_steps_per_episode",
        "initial_q": "q0 q_init initial_value",
        "slip": "noise is_slippery",
        "step_reward": "living_reward step_cost step_penalty",
        "seed": "random_seed random_state",
        "episodes": "n_episodes num_episodes total_episodes max_episodes n_training_episodes",
    }.items()
    for other in others.split()
}


def find_setting(name: str) -> Setting:
    if name not in SETTINGS:
        if likeliest(name, [*SETTINGS, "episodes"], OTHER_NAMES) == "episodes":
            raise InputError(
                f"{quoted(name)} is not a setting. Give the number of episodes when you train, "
                "as in run.train(episodes=500), compare(episodes=500) or --episodes 500."
            )
        raise unknown("setting", name, SETTINGS, OTHER_NAMES)
    return SETTINGS[name]


def check_settings(given: Mapping[str, object]) -> dict[str, Any]:
    """The given settings, each known, in range and of its proper type."""
    return {name: find_setting(name).check(value) for name, value in given.items()}


def written(settings: Mapping[str, float]) -> dict[str, Any]:
    """Settings as people write them, for a file or a link."""
    return {name: SETTINGS[name].written(value) for name, value in settings.items()}


def hyphenated(name: str) -> str:
    """A setting's name as the command line spells it."""
    return name.replace("_", "-")


def choose_settings(usual: Mapping[str, object], given: Mapping[str, object]) -> Settings:
    """What the user gave, else what is usual for the world, else the default."""
    defaults = {name: setting.default for name, setting in SETTINGS.items()}
    return Settings(**check_settings({**defaults, **usual, **given}))
