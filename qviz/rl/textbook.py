"""All of Q-learning in one file (Sutton and Barto, section 6.5). Run it: python textbook.py"""

import numpy as np

# The Lab's Starter world. S is the start, G the goal, H a pit, and # a wall.
MAP = ["....G", ".##.H", ".....", "S.#.."]
CELLS = "".join(MAP)
HEIGHT, WIDTH = len(MAP), len(MAP[0])
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # Up, right, down and left.
ENDINGS = {"G": 1.0, "H": -1.0}  # Their rewards.
STEP_REWARD = -0.04

ALPHA = 0.5  # The learning rate: how far a value moves toward its target.
GAMMA = 0.9  # The discount: what a reward one step later is worth now.
EPSILON = 0.5  # The chance of exploring.
EPISODES = 5000


def step(state: int, action: int) -> tuple[int, float, bool]:
    """Make a move. Gives the next state, the reward, and whether the episode is over."""
    row, column = state // WIDTH + MOVES[action][0], state % WIDTH + MOVES[action][1]
    is_inside = 0 <= row < HEIGHT and 0 <= column < WIDTH
    next_state = row * WIDTH + column if is_inside and MAP[row][column] != "#" else state
    cell = CELLS[next_state]
    return next_state, ENDINGS.get(cell, STEP_REWARD), cell in ENDINGS


# Q[state, action] estimates the total reward that will follow that move.
Q = np.zeros((len(CELLS), len(MOVES)))
rng = np.random.default_rng(0)

for _ in range(EPISODES):
    state, done = CELLS.index("S"), False
    while not done:
        # Choose ε-greedily: sometimes any action, and otherwise one of the best.
        if rng.random() < EPSILON:
            action = int(rng.integers(len(MOVES)))
        else:
            action = int(rng.choice(np.flatnonzero(Q[state] == Q[state].max())))

        next_state, reward, done = step(state, action)

        # Learn. Nothing follows an ending.
        best_next = 0.0 if done else Q[next_state].max()
        target = reward + GAMMA * best_next
        td_error = target - Q[state, action]
        Q[state, action] += ALPHA * td_error

        state = next_state

# Show the best move in each cell, and what it is worth.
for state, cell in enumerate(CELLS):
    best = f"{'^>v<'[Q[state].argmax()]} {Q[state].max():.2f}"
    print(f"{cell if cell in '#GH' else best:^8}", end="" if (state + 1) % WIDTH else "\n")
