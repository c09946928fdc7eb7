"""The agent-environment loop that every algorithm runs in: choose, move, learn, and repeat."""

from math import nan
from typing import NamedTuple

from numpy.random import Generator

from qviz.rl.mdp import MDP, Floats, draw
from qviz.rl.policy import BY_HAND, Choice
from qviz.rl.rule import NO_ACTION, Chooser, Memory, Transition, Update, Updater
from qviz.rl.schedules import decayed
from qviz.rl.settings import Settings

EPISODE_COLUMNS = ("end_step", "return", "epsilon", "timed_out", "first_move")
STEP_COLUMNS = ("episode", "state", "action", "outcome", "td_error")
NO_CHOICE = NO_ACTION, 0, nan


class Position(NamedTuple):
    """Where a run has got to, between two steps."""

    steps: int
    episodes: int  # How many are finished.
    falls: int
    state: int
    epsilon: float
    decays: int  # The episodes that have finished since ε was set.
    episode_steps: int
    episode_return: float
    choice: Choice  # The next action, if it has been chosen already. Otherwise NO_CHOICE.


class Record(NamedTuple):
    """All that happened in one step."""

    before: Position
    move: Transition
    choice: Choice
    outcome: int  # Which of the action's possible results happened, such as a slip.
    update: Update


def first_position(state: int, epsilon: float) -> Position:
    return Position(0, 0, 0, state, epsilon, 0, 0, 0.0, NO_CHOICE)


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
        before, state, choice = at, at.state, at.choice
        if by_hand != NO_ACTION:
            choice, by_hand = (by_hand, BY_HAND, nan), NO_ACTION
        elif choice[0] == NO_ACTION:
            choice = choose(Q, memory, state, at.epsilon, settings, rng)
        action = choice[0]

        outcome = draw(mdp.probability[state, action], rng)
        reward = mdp.reward[state, action, outcome]
        next_state = mdp.next_state[state, action, outcome]
        done = mdp.done[state, action, outcome]
        steps, length, earned = at.steps + 1, at.episode_steps + 1, at.episode_return + reward
        falls = at.falls + int(mdp.falls[state, action, outcome])
        timed_out = not done and length >= settings.max_steps

        next_choice = NO_CHOICE
        if chooses_ahead and not done:
            next_choice = choose(Q, memory, next_state, at.epsilon, settings, rng)

        move = Transition(
            state, action, reward, next_state, done,
            timed_out, next_choice[0], at.epsilon, at.episode_steps,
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
            start, epsilon = draw(mdp.start, rng), decayed(at.epsilon, at.decays, settings)
            at = Position(
                steps, at.episodes + 1, falls, start, epsilon, at.decays + 1, 0, 0.0, NO_CHOICE
            )
        else:
            at = Position(
                steps, at.episodes, falls, next_state, at.epsilon, at.decays,
                length, earned, next_choice,
            )  # fmt: skip

        if at.steps >= last_step or at.episodes >= last_episode:
            return at, Record(before, move, choice, outcome, update)
