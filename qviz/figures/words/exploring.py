"""The line above the TD chart: ε and its future, softmax's chances, or how a sweep is going."""

from collections.abc import Sequence
from functools import lru_cache

from qviz.figures.boards.graph_labels import shortened
from qviz.figures.canvas import Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed, percent, plain, round_up
from qviz.figures.words.backup import flips, largest_change
from qviz.rl.policy import SOFTMAX
from qviz.rl.schedules import decayed
from qviz.rl.settings import Settings
from qviz.run import Run

POINTS = 20
NEARLY_THERE = 0.05  # The picture goes on until this share of ε's fall is left.
FEWEST_AHEAD, MOST_AHEAD = 10, 1_000_000
MOST_CHANCES = 4


def status(moments: Sequence[Moment]) -> Json:
    """The Status of qviz/player/screen/status.js."""
    moment, runs = moments[0], [each.run for each in moments]
    if len(runs) == 1 and moment.backup and not moment.hidden:
        if moment.backup.improving:
            return {"label": "flipped", "value": flips(int(moment.run.memory.flipped.sum()))}
        return {
            "label": "largest this sweep",
            "value": plain(float(f"{largest_change(moment):.3g}")),
        }
    exploring = [each for each in moments if each.run.uses("epsilon")]
    if greedy := [each.run for each in exploring if each.run.settings.explore != SOFTMAX]:
        now = dict.fromkeys(fixed(run.epsilon) for run in greedy)
        return {"label": "ε now", "value": " and ".join(now)} | _future(greedy)
    if len(moments) == 1 and exploring and not moment.hidden:
        return {"label": "chances here", "value": _chances(moment)}
    return {"label": ""}


def _future(runs: Sequence[Run]) -> Json:
    """One picture serves two learners only if their ε will be the same."""
    futures = [_schedule(run.epsilon, run.decays, run.settings) for run in runs]
    return futures[0] if futures[0] == futures[-1] else {}


@lru_cache(maxsize=64)
def _schedule(epsilon: float, decays: int, settings: Settings) -> Json:
    def after(episodes: int) -> float:
        return decayed(epsilon, decays, settings, episodes)

    last, ahead = after(MOST_AHEAD), FEWEST_AHEAD
    if last == epsilon:
        return {}
    while after(ahead) - last > NEARLY_THERE * (epsilon - last):
        ahead = int(round_up(ahead + 1))
    heights = [after(round(ahead * n / POINTS)) / epsilon for n in range(POINTS + 1)]
    return {
        "curve": [round(height, 2) for height in heights],
        "end": f"{plain(float(f'{after(ahead):.2g}'))} in {ahead:,}",
        "meaning": f"ε over the next {ahead:,} episodes",
    }


def _chances(moment: Moment) -> str:
    """Those of the likeliest actions where the agent stands."""
    world, state = moment.run.world, moment.run.state
    chances = moment.chances[state]
    likeliest = sorted(world.choices[state], key=lambda action: -chances[action])[:MOST_CHANCES]
    return "  ".join(
        f"{world.symbol(action) or shortened(world.actions[action], 6)} {percent(chances[action])}"
        for action in sorted(likeliest)
    )
