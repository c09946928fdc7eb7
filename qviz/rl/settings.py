"""The numbers that a user chooses. qviz/settings.py has their ranges, defaults and labels."""

from typing import NamedTuple

MOST_PLANNING_STEPS = 1000
MOST_N_STEPS = 256


class Settings(NamedTuple):
    alpha: float  # The learning rate.
    gamma: float  # The discount.
    epsilon: float  # The chance of exploring, as last set and before any decay.
    epsilon_decay: float  # See schedules.py.
    trace_decay: float  # λ.
    planning_steps: int  # Dyna-Q's replayed moves for each real one.
    learning_rate: float  # DQN's step size.
    replay: int  # 1 if DQN trains on remembered moves.
    target_network: int  # 1 if DQN takes next values from a copy of its network.
    inputs: int  # How DQN encodes a state: coordinates, one-hot or pixels.
    epsilon_min: float  # Decay stops here.
    alpha_power: float  # A value's Nth update uses α divided by N to this power.
    max_steps: int  # An episode's time limit.
    initial_q: float
    seed: int
    # The world's table of outcomes already allows for these two, so no rule reads them.
    slip: float
    step_reward: float
    explore: int  # ε-greedy, or softmax.
    temperature: float  # Of softmax.
    epsilon_schedule: int  # See schedules.py.
    epsilon_episodes: int  # How long the linear schedule takes.
    n_steps: int  # The real rewards in each of n-step SARSA's targets.
    bonus: float  # Dyna-Q+'s κ.
    threshold: float  # Prioritised sweeping queues only larger TD errors than this.
    tolerance: float  # Policy iteration improves once no value changes by more than this.
    policy: int  # The one to evaluate: random, or optimal.
