"""The bound that a planner's error stays under: each sweep multiplies it by γ or less."""

from bisect import bisect_left
from collections.abc import Sequence

from qviz.run import Run


def has_bound(run: Run) -> bool:
    """Policy iteration has none, since evaluating a poor policy leads away from Q*."""
    return run.algorithm.plans and not run.uses("tolerance")


def error_bound(
    run: Run, sweeps: Sequence[int], errors: Sequence[float | None]
) -> list[float | None]:
    """γᵏ × the first error, after each of some sweeps. None where there is no bound.

    A change of γ or of the world moves the truth, so the bound starts again after a whole sweep.
    """
    changes = [c for c in run.recipe.all_changes if c.tiles or any(map(run.uses, c.settings))]
    steps, gammas = [change.step for change in changes], [run.recipe.settings.gamma]
    for change in changes:
        gammas.append(change.settings.get("gamma", gammas[-1]))
    ends = [0, 0, *run.episode_column("end_step").tolist()]

    first: dict[int, tuple[int, float]] = {}  # A sweep and its error, by the changes before it.
    bound: list[float | None] = []
    for sweep, error in zip(sweeps, errors, strict=True):
        made = bisect_left(steps, max(ends[sweep + 1], 1))
        is_mixed = made and steps[made - 1] > ends[sweep]
        if error is None or is_mixed or gammas[made] == 1:
            bound.append(None)
            continue
        since, start = first.setdefault(made, (sweep, error))
        bound.append(start * gammas[made] ** (sweep - since))
    return bound
