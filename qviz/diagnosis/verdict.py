"""The answer to "Why isn't it learning?", in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice

from qviz.diagnosis import facts
from qviz.diagnosis.assessment import Assessment, Grade
from qviz.diagnosis.remedies import Permitted, Search, TestedRemedy
from qviz.figures.numbers import plain, setting_text
from qviz.rl.planning.path import likeliest_moves
from qviz.run import Run
from qviz.settings import SETTINGS

IN_WORDS = {"explore": "{} exploring", "epsilon_schedule": "the {} ε schedule"}
MOST_REASONS = 2
ANYTHING = Permitted()
CHANGE_THE_REWARDS = (
    "No setting that was tried helps. This world's rewards make it better not to reach a goal, "
    "so change them."
)


@dataclass(frozen=True)
class Verdict:
    """To follow its advice, apply `settings`, to a new run if `reset`, and train `episodes` more.

    With no advice, `episodes` is 0.
    """

    healthy: bool
    finding: str
    advice: str = ""
    settings: Mapping[str, float] = field(default_factory=dict)
    reset: bool = False
    episodes: int = 0

    @property
    def text(self) -> str:
        return f"{self.finding} {self.advice}".strip()

    def __str__(self) -> str:
        return self.text


def diagnose(run: Run, permitted: Permitted = ANYTHING) -> Verdict:
    return next(filter(None, diagnosing(run, permitted)))


def diagnosing(run: Run, permitted: Permitted = ANYTHING) -> Iterator[Verdict | None]:
    """`diagnose` in short pieces: yields None after each piece, and finally the verdict."""
    if run.algorithm.evaluates:
        yield _of_an_evaluation(run)
        return
    if no_way := facts.no_way(run.world):
        yield Verdict(False, no_way)
        return
    run, now = run.branch(), Assessment.of(run)
    healthy, finding = now.grade > Grade.FAILING, _finding(run, now)
    if now.grade == Grade.BEST:
        yield Verdict(healthy, finding)
        return

    search = Search(run, now, permitted)
    if tested := (yield from search.find()):
        settings, reset = tested.remedy.settings, tested.remedy.reset
        yield Verdict(healthy, finding, _advice(run, now, tested), settings, reset, tested.episodes)
    elif healthy:
        yield Verdict(healthy, finding)
    elif facts.best_policy_avoids_goal(now):
        yield Verdict(healthy, finding, CHANGE_THE_REWARDS)
    else:
        yield Verdict(healthy, finding, _nothing_worked(search.tried, permitted))


def _of_an_evaluation(run: Run) -> Verdict:
    truth, why = run.algorithm.truth(run.world, run.settings)
    if not truth:
        return Verdict(False, why)
    return Verdict(
        True,
        f"{run.algorithm.title} looks for no way to a goal. It finds what the "
        f"{run.algorithm.policy(run.settings)} policy is worth, and its largest error is now "
        f"{plain(float(truth.error(run.q)))}.",
    )


def _finding(run: Run, now: Assessment) -> str:
    arrows = facts.where_arrows_lead(now)
    if now.grade == Grade.FAILING:
        return " ".join([arrows, *islice(facts.obstacles(run, now), MOST_REASONS)]).strip()
    if now.grade == Grade.EXPLAINED:
        return f"It is learning as it should. {arrows} {facts.why_not_the_best(run, now)}"
    assert now.solution
    notes = chain(facts.noisy_values(run, now.solution), facts.untried_moves(run, now.solution))
    return " ".join(["It has learned the way.", arrows, *islice(notes, 1)])


def _advice(run: Run, now: Assessment, tested: TestedRemedy) -> str:
    remedy, episodes, then = tested
    changes = [_change(name, setting_text(name, v)) for name, v in remedy.settings.items()]
    listed = " and ".join(filter(None, [", ".join(changes[:-1]), *changes[-1:]]))
    with_ = "With" if remedy.settings.keys() & IN_WORDS else "At"
    opening = f"After a reset with {listed}," if remedy.reset else f"{with_} {listed}"
    if not remedy.reset and remedy.settings.get("epsilon") == run.settings.epsilon:
        opening = f"ε has decayed. {opening}"
    unit = "sweep" if run.algorithm.plans else "episode"
    count = f"{episodes:,} {'more ' * (not changes)}{unit}{'s' * (episodes > 1)}"
    return f"{opening if changes else 'Left as it is,'} it {_gain(now, then, count)}."


def _change(name: str, value: str) -> str:
    return IN_WORDS[name].format(value) if name in IN_WORDS else f"{_name(name)} {value}"


def _name(name: str) -> str:
    """A setting's name as its control shows it, so that the user can find the control."""
    label, symbol = SETTINGS[name].label, SETTINGS[name].symbol
    short = {"epsilon_decay": "decay", "max_steps": "time limit"}
    return symbol if label.startswith(symbol) else short.get(name, label[0].lower() + label[1:])


def _gain(now: Assessment, then: Assessment, episodes: str) -> str:
    before, after = facts.prize(now), facts.prize(then)
    if after is None:
        return f"learns within {episodes} to earn {facts.earnings(then)}"
    if before is not None and after > before:
        return f"finds the larger prize within {episodes}"
    length = len(likeliest_moves(then.world.mdp, then.q))
    return f"finds a way of {facts.steps(length)} within {episodes}"


def _nothing_worked(changes: int, permitted: Permitted) -> str:
    which = "settings" if permitted == ANYTHING else "the settings on this page"
    others = f", nor with any of {changes} changes to {which}" if changes > 1 else ""
    return f"In short trials, it did not learn the way with more episodes{others}."
