"""The textbook's experiments, as data. A test checks each one's finding."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from qviz.experiment.plan import Experiment, plan, write_sweep
from qviz.settings import SETTINGS, hyphenated
from qviz.worlds import World


@dataclass(frozen=True)
class ExperimentSpec:
    """An experiment as someone asks for it: by names, with a list for each swept setting."""

    world: str | World
    algorithms: tuple[str, ...]
    seeds: int
    episodes: int
    settings: Mapping[str, Any] = field(default_factory=dict)

    def plan(self) -> Experiment:
        return plan(self.world, self.algorithms, self.seeds, self.episodes, **self.settings)

    def command_line(self) -> str:
        """The `qviz train` command that runs this experiment."""
        world = self.world if isinstance(self.world, str) else "YOUR-WORLD.toml"
        words = ["qviz train", world, *(f"--algorithm {name}" for name in self.algorithms)]
        for name, value in self.settings.items():
            flag = hyphenated(name)
            words.append(
                f"--sweep {flag}={write_sweep(name, value)}"
                if isinstance(value, list)
                else f"--{flag} {SETTINGS[name].written(value)}"
            )
        words.append(f"--seeds {self.seeds} --episodes {self.episodes} --exact --csv results.csv")
        return " ".join(words)


@dataclass(frozen=True)
class Classic:
    spec: ExperimentSpec
    measure: str  # The measure that shows the finding best.
    finding: str


OPENING_CLASSIC = "SARSA or Q-learning"

CLASSICS: Mapping[str, Classic] = {
    OPENING_CLASSIC: Classic(
        ExperimentSpec("cliff", ("q-learning", "sarsa"), seeds=100, episodes=500),
        "return",
        "Q-learning finds the best path, along the edge, and keeps falling off it while it "
        "explores. SARSA allows for its own exploring, goes the long way, and earns more.",
    ),
    "α on the cliff": Classic(
        ExperimentSpec(
            "cliff", ("q-learning", "sarsa", "expected-sarsa"), seeds=30, episodes=100,
            settings={"alpha": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]},
        ),
        "return",
        "SARSA's target depends on a random next move, so past α 0.5 it gains little, and at 1 it "
        "falls back. Expected SARSA averages that luck away, and does best at every α.",
    ),
    "Windy grid": Classic(
        ExperimentSpec("windy", ("sarsa",), seeds=100, episodes=170),
        "steps",
        "The first episode takes hundreds of steps. By the 170th, SARSA needs a little over "
        "twenty, exploration included; the shortest way takes fifteen.",
    ),
    "Dyna planning": Classic(
        ExperimentSpec("maze", ("dyna-q",), 30, 50, {"planning_steps": [0, 5, 50]}),
        "steps",
        "Replaying remembered moves carries the reward back through the maze without walking it. "
        "More planning needs far fewer real episodes.",
    ),
    "Overestimation": Classic(
        ExperimentSpec("noisy", ("q-learning", "double-q"), seeds=100, episodes=400),
        "start_value",
        "The largest of several noisy values is usually too high, and Q-learning builds on it. "
        "Double Q-learning asks a second table, and stays near the truth.",
    ),
    "Maximisation bias": Classic(
        ExperimentSpec("max-bias", ("q-learning", "double-q"), seeds=300, episodes=300),
        "first_move",
        "Going left loses on average, but one of its ten moves nearly always looks lucky, so "
        "Q-learning goes left for scores of episodes. Double Q-learning soon stops.",
    ),
    "Constant or decaying α": Classic(
        ExperimentSpec(
            "four-by-three", ("q-learning",), seeds=30, episodes=2000,
            settings={"alpha_power": [0.0, 0.5], "alpha": 0.5, "gamma": 0.9, "epsilon_decay": 1.0},
        ),
        "error",
        "In a slippery world a constant α keeps chasing the latest luck, and the error stops "
        "falling. An α that fades with each visit lets the values settle.",
    ),
    "Random walk": Classic(
        ExperimentSpec(
            "random-walk", ("td-0",), seeds=100, episodes=100,
            settings={"alpha": [0.05, 0.1, 0.15], "initial_q": 0.5},
        ),
        "rms_error",
        "TD(0) learns what walking at random is worth. A larger α gets near the truth sooner, but "
        "then keeps chasing its luck, so the smallest α ends nearest.",
    ),
    "n against α": Classic(
        ExperimentSpec(
            "long-walk", ("n-step-sarsa",), seeds=25, episodes=10,
            settings={"alpha": [0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0], "n_steps": [1, 2, 4, 16, 64]},
        ),
        "rms_error",
        "One step passes a reward back too slowly, and 64 pass on too much luck. A middling n does "
        "best, and the larger n is, the smaller the α that suits it.",
    ),
    "Blocking maze": Classic(
        ExperimentSpec(
            "blocking-maze", ("dyna-q", "dyna-q-plus"), 20, 170, {"planning_steps": 10}
        ),
        "total_reward",
        "When the short way closes, Dyna-Q keeps planning with the old map, and is often stuck for "
        "thousands of steps. Dyna-Q+ goes to try old moves again, and soon finds the new way.",
    ),
    "Shortcut maze": Classic(
        ExperimentSpec("shortcut-maze", ("dyna-q", "dyna-q-plus"), seeds=5, episodes=380),
        "total_reward",
        "A shorter way opens, and nothing tells Dyna-Q to look. Dyna-Q+'s bonus takes it back "
        "there, so its line gets steeper.",
    ),
    "Prioritised sweeping": Classic(
        ExperimentSpec("maze", ("dyna-q", "prioritised-sweeping"), 100, 10, {"alpha": 1.0}),
        "steps",
        "Both replay up to five moves a step. Dyna-Q draws them at random, and most change nothing "
        "at first. Working backward from the goal needs about half as many episodes.",
    ),
}  # fmt: skip


def classic_with(spec: ExperimentSpec) -> str | None:
    return next((name for name, classic in CLASSICS.items() if classic.spec == spec), None)
