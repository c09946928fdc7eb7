"""The agent-environment loop that every algorithm runs in: choose, move, learn, and repeat."""

from typing import NamedTuple

from numpy.random import Generator

from qviz.rl.mdp import MDP, Floats, draw
from qviz.rl.policy import BY_HAND, decayed
from qviz.rl.rule import NO_ACTION, Chooser, Memory, Transition, Update, Updater
from qviz.rl.settings import Settings

EPISODE_COLUMNS = ("end_step", "return", "epsilon", "timed_out", "first_move")
STEP_COLUMNS = ("episode", "state", "action", "outcome", "td_error")


class Position(NamedTuple):
    """Where a run has got to, between two steps."""

    steps: int
    episodes: int  # How many are finished.
    falls: int
    state: int
    epsilon: float
    episode_steps: int
    episode_return: float
    action: int  # The next action, if it has been chosen already. Otherwise NO_ACTION.
    why: int  # Why that action was chosen: see policy.py.


class Record(NamedTuple):
    """All that happened in one step."""

    before: Position
    move: Transition
    why: int
    outcome: int  # Which of the action's possible results happened, such as a slip.
    update: Update


def begin_episode(
    mdp: MDP, steps: int, episodes: int, falls: int, epsilon: float, rng: Generator
) -> Position:
    return Position(steps, episodes, falls, draw(mdp.start, rng), epsilon, 0, 0.0, NO_ACTION, 0)


def learn(
    rule: Updater,
    choose: Chooser,
    chooses_ahead: bool,
    mdp: MDP,
    Q: Floats,
    memory: Memory,
    settings: Settings,
    rng: Generator,
    at: Position,
    episode_log: Floats,
    step_log: Floats,
    last_step: int,
    last_episode: int,
    by_hand: int,
) -> tuple[Position, Record]:
    """Take a step, and go on until `last_step` is taken or `last_episode` is finished.

    Changes Q and memory in place, and writes a row of `episode_log` for each finished episode.
    `step_log` keeps the latest steps, as many as it has rows for.
    `by_hand` is an action that the user has chosen for the first step, or NO_ACTION.
    """
    while True:
        before, state, action, why = at, at.state, at.action, at.why
        if by_hand != NO_ACTION:
            action, why, by_hand = by_hand, BY_HAND, NO_ACTION
        elif action == NO_ACTION:
            action, why = choose(Q, state, at.epsilon, rng)

        outcome = draw(mdp.probability[state, action], rng)
        reward = mdp.reward[state, action, outcome]
        next_state = mdp.next_state[state, action, outcome]
        done = mdp.done[state, action, outcome]
        steps, length, earned = at.steps + 1, at.episode_steps + 1, at.episode_return + reward
        falls = at.falls + int(mdp.falls[state, action, outcome])
        timed_out = not done and length >= settings.max_steps

        next_action, next_why = NO_ACTION, 0
        if chooses_ahead and not done:
            next_action, next_why = choose(Q, next_state, at.epsilon, rng)

        move = Transition(
            state, action, reward, next_state, done,
            timed_out, next_action, at.epsilon, at.episode_steps,
        )  # fmt: skip
        memory.visits[state, action] += 1
        update = rule(Q, memory, move, settings, rng)
        if len(step_log):
            row = step_log[at.steps % len(step_log)]
            row[0], row[1], row[2], row[3] = at.episodes + 1, state, action, outcome
            row[4] = update.td_error

        if length == 1:  # The first move is logged as an index into a flattened Q-table.
            episode_log[at.episodes, 4] = state * mdp.reward.shape[1] + action

        if done or timed_out:
            row = episode_log[at.episodes]
            row[0], row[1], row[2], row[3] = steps, earned, at.epsilon, timed_out
            at = begin_episode(
                mdp, steps, at.episodes + 1, falls, decayed(at.epsilon, settings), rng
            )
        else:
            at = Position(
                steps, at.episodes, falls, next_state, at.epsilon,
                length, earned, next_action, next_why,
            )  # fmt: skip

        if at.steps >= last_step or at.episodes >= last_episode:
            return at, Record(before, move, why, outcome, update)
