"""Random worlds and settings for the property-based tests, and how to compare their runs."""

from hypothesis import strategies as st

from qviz import parse_world

TILES = """
[tiles]
E = { reward = 2, then = "exit" }
R = { reward = 0.5 }
N = { reward = -0.5 }
X = { reward = -1, then = "exit" }
P = { reward = -2, then = "end" }
C = { reward = -5, then = "restart" }
"""
chances = st.sampled_from([0, 0.1, 0.5, 0.9, 1])


@st.composite
def maps(draw, letters="....#GHCS"):
    """Rows of letters, with at least one start."""
    height, width = draw(st.integers(1, 4)), draw(st.integers(2, 5))
    size = height * width
    cells = draw(st.lists(st.sampled_from(letters), min_size=size, max_size=size))
    cells[draw(st.integers(0, size - 1))] = "S"
    return ["".join(cells[first : first + width]) for first in range(0, size, width)]


@st.composite
def worlds(draw, letters=".....#GHCSER"):
    rows = draw(maps(letters))
    wind = [draw(st.sampled_from([0, 0, 0, 1, 2])) for _ in rows[0]]
    return parse_world(
        f"map = {rows}\nwind = {wind}\nslip = {draw(chances)}\n"
        f"step_reward = {draw(st.sampled_from([0, -0.04, -1]))}\n"
        f"step_noise = {draw(st.sampled_from([0, 0, 3]))}\n{TILES}"
    )


changeable_settings = st.fixed_dictionaries(
    {},
    optional={
        "alpha": chances,
        "gamma": chances,
        "epsilon": chances,
        "epsilon_decay": chances,
        "epsilon_min": chances,
        "alpha_power": chances,
        "trace_decay": chances,
        "planning_steps": st.integers(0, 3),
        "n_steps": st.integers(1, 5),
        "bonus": chances,
        "threshold": chances,
        "tolerance": chances,
        "explore": st.integers(0, 1),
        "temperature": st.floats(0.01, 5),
        "epsilon_schedule": st.integers(0, 3),
        "epsilon_episodes": st.integers(1, 5),
        "replay": st.booleans(),
        "target_network": st.booleans(),
        "max_steps": st.integers(1, 40),
    },
)


def everything(run):
    """All that can be seen of a run, in a form where NaN equals NaN."""
    tables = [
        run.q,
        run.values,
        run.arrows,
        run.visits,
        *map(run.table, run.algorithm.captions.tables),
    ]
    episodes = repr(run.episodes.to_dict("list"))
    return [t.tobytes() for t in tables], episodes, repr(run.last), run.state, run.settings_now


@st.composite
def richer_worlds(draw):
    """With all that format 2 adds to a grid."""
    rows = draw(maps(".....#GHCSER"))
    jumps = draw(st.sampled_from(["", "JQ", "QJ"]))
    rows += [jumps.ljust(len(rows[0]), ".")]
    later = [row.replace(".", "#", 1) for row in rows]
    return parse_world(
        f"format = 2\nmap = {rows}\nwind = {[draw(st.integers(0, 1)) for _ in rows[0]]}\n"
        f"moves = '{draw(st.sampled_from(['four', 'king', 'king+stay']))}'\n"
        f"gusts = {draw(st.sampled_from(['true', 'false']))}\nslip = {draw(chances)}\n"
        f"step_reward = {draw(st.sampled_from([0, -1]))}\nstep_noise = {draw(st.integers(0, 1))}\n"
        + draw(st.sampled_from(["", "bump_reward = 0", "bump_reward = -3"]))
        + f"{TILES}J = {{ reward = 4, then = 'jump', to = 'Q' }}\n"
        + draw(st.sampled_from(["", f"[[changes]]\nstep = 7\nslip = 0.4\nmap = {later}"]))
    )


AWKWARD_NAMES = ["A", "state", "<b>x</b>", "*", "=1", "{a}", "$y$", 'a "b"', "7", "é" * 40, "left"]


@st.composite
def graphs(draw):
    names = st.lists(st.sampled_from(AWKWARD_NAMES), min_size=1, max_size=5, unique=True)
    states, actions, rows = draw(names), draw(names), []
    for state in states:
        for action in draw(st.lists(st.sampled_from(actions), min_size=1, unique=True)):
            for chance in draw(st.sampled_from([[1], [0.5, 0.5], [0.1, 0.7, 0.2]])):
                to, reward = draw(st.sampled_from([*states, "end"])), draw(st.integers(-2, 2))
                rows.append(
                    f"{{ from = '{state}', action = '{action}', to = '{to}', "
                    f"chance = {chance}, reward = {reward} }}"
                )
    ends = ["end"] * any("to = 'end'" in row for row in rows)
    starts = states[: draw(st.integers(1, 2))]
    return parse_world(f"start = {starts}\nends = {ends}\ntransitions = [{', '.join(rows)}]")


any_worlds = worlds() | richer_worlds() | graphs()
