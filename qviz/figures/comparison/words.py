"""What the page says about a measure: its caveats, and how the seeds rank by it."""

from qviz.exact.evaluation import horizon
from qviz.experiment import Experiment, Results, Trials
from qviz.experiment.statistics import goodness, score
from qviz.figures.numbers import plain

WITHOUT_A_SOLUTION = {
    "greedy_value": "Without exact values, there is no best policy to compare with.",
    "start_value": "Without exact values, there is no truth to compare with.",
    "first_move": "Without exact values, no move is known to be wrong.",
    **dict.fromkeys(("error", "rms_error"), "Without exact values, no error can be measured."),
}


def caveats(experiment: Experiment, measure: str) -> list[str]:
    if measure not in WITHOUT_A_SOLUTION:
        return []
    world, notes = experiment.world, []
    gammas = {contender.settings.gamma for contender in experiment.contenders}
    problems = (
        each.algorithm.truth(each.world, each.settings)[1] for each in experiment.contenders
    )
    if why := next(filter(None, problems), ""):
        notes.append(f"{why} {WITHOUT_A_SOLUTION[measure]}")
    if world.changes:
        notes.append("Each run is measured against the world as it was at the time.")
    if measure == "greedy_value" and 1 in gammas:
        notes.append(
            f"At γ 1, arrows that go round in circles are followed for {horizon(world):,} steps."
        )
    return notes


def unreached_change(results: Results) -> list[str]:
    """A note, if some run is over before the world's file has made all its changes."""
    steps = results.trials[0].common_steps
    coming = [change.step for change in results.experiment.world.changes if change.step >= steps]
    ends = f"but one run is over by step {steps:,}. More episodes would show what follows."
    return [f"The world changes at step {step:,}, {ends}" for step in coming[:1]]


def seed_menu(experiment: Experiment, trials: Trials, measure: str) -> tuple[str, dict[str, int]]:
    """A menu's label, and its choices with each seed's index. Seeds that all tie are not ranked."""
    good, scores = goodness(trials, measure), score(trials, measure)
    order, ranked = good.argsort(kind="stable").tolist(), good.min() < good.max()
    ends = {order[0]: " (worst)", order[-1]: " (best)"} if ranked else {}
    choices = {f"seed {experiment.seeds[i]}: {plain(scores[i])}{ends.get(i, '')}": i for i in order}
    return "Seed, worst first" if ranked else "Seed", choices
