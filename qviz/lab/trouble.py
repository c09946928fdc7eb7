"""When to bring "Why isn't it learning?" forward."""

from qviz.diagnosis.assessment import Assessment, Grade
from qviz.errors import InputError
from qviz.exact import try_to_solve
from qviz.exact.path import greedy_path, is_one_walk, is_optimal
from qviz.exact.reachability import seeks_a_goal
from qviz.lab.recipes import enough_episodes
from qviz.run import Run

# A run has had a fair chance after enough episodes or, where they are long, this many steps.
STEPS_FOR_EACH_STATE = 1000
FEWEST_STEPS_FOR_EACH_STATE = 20
MOST_STATES_ASSESSED = 500  # Past this, grading is slow, so only a path to no goal is trouble.


def is_in_trouble(run: Run) -> bool:
    """Whether it has had a fair chance to learn, and the diagnosis would say that it has not."""
    if run.algorithm.is_by_state:  # A planner cannot fail, and TD(0) looks for no way.
        return False
    steps_each = run.steps / (states := int(run.world.standable.sum()))
    has_practised = run.finished_episodes >= enough_episodes(run.settings)
    if steps_each < (FEWEST_STEPS_FOR_EACH_STATE if has_practised else STEPS_FOR_EACH_STATE):
        return False
    if states > MOST_STATES_ASSESSED:
        is_plain = seeks_a_goal(run.world) and is_one_walk(run.world)
        return is_plain and greedy_path(run.world, run.q).end != "goal"
    if _has_the_best_path(run):  # Most runs have, and it is far quicker to tell than a grade.
        return False
    try:
        return Assessment.of(run).grade == Grade.FAILING
    except InputError:  # The world is too hard to solve.
        return False


def _has_the_best_path(run: Run) -> bool:
    path, (solution, _) = greedy_path(run.world, run.q), try_to_solve(run.world, run.settings.gamma)
    if not solution or path.end != "goal" or not is_one_walk(run.world):
        return False
    return is_optimal(path, solution)
