from itertools import product

import numpy as np
import pytest

import qviz
from qviz.agent.stubs import STARTER

UPDATE = """def update_q(Q, s, a, r, s2, alpha, gamma, done, truncated):
    q, row = Q[s][a], Q[s2]
    best = {best}
    target = {target}
    Q[s][a] = {new}"""
# The right way to write each part, then wrong ways, with the words that are true of each.
PARTS = {
    "best": {
        "max(row)": None,
        "max(0, *row)": "can be negative",
        "0 if done or truncated else max(row)": "time limit is not",
        "np.argmax(row)": "argmax",
        "max(Q[s])": "this state's values",
        "row[a]": "wrong next value",
        "np.mean(row)": "wrong next value",
        "0": "next value is missing",
        "max(abs(row))": "",
        "max(row) if r == 0 else 0": "",
    },
    "target": {
        "r + gamma * best": None,
        "r + best": "γ is missing",
        "gamma * best": "reward is missing",
        "gamma * (r + best)": "",
        "r + 0.9 * best": "",
        "r - gamma * best": "",
    },
    "new": {
        "q + alpha * (target - q)": None,
        "q + alpha * target": "not subtracted",
        "target": "That is the target",
        "alpha * (target - q)": "only the change",
        "q + alpha * (q - target)": "sign is wrong",
        "alpha * q + (1 - alpha) * target": "1 − α",
        "q + alpha * target - q": "brackets",
        "q + 0.5 * (target - q)": "",
        "max(q, q + alpha * (target - q))": "",
        "round(q + alpha * (target - q), 2)": "",
    },
}
CHOOSER = """def choose_action(Q, state, n_actions, epsilon):
    row = Q[state]
    return {explore} if {test} else {exploit}"""
USUAL = {
    "explore": "random.randrange(n_actions)",
    "test": "random.random() < epsilon",
    "exploit": "np.argmax(row)",
}
RIGHT_UPDATE = UPDATE.format(**{part: next(iter(ways)) for part, ways in PARTS.items()})


def likely_mistake(capsys):
    return capsys.readouterr().out.partition("Likely mistake:")[2].partition("\n")[0]


def test_every_wrong_update_fails_and_is_told_only_of_a_mistake_that_it_made(capsys):
    for best, target, new in product(*PARTS.values()):
        exec(UPDATE.format(best=best, target=target, new=new), defined := {"np": np})
        ways = PARTS["best"][best], PARTS["target"][target], PARTS["new"][new]
        made = [words for words in ways if words is not None]
        assert qviz.check(defined["update_q"]) == (not made)
        named = likely_mistake(capsys)
        if len(made) == 1:
            assert bool(named) == bool(made[0]), (best, target, new, named)
        assert not named or any(words and words in named for words in made), (best, target, new)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"test": "random.random() > epsilon"}, "reversed"),
        ({"test": "False"}, "never explores"),
        ({"test": "True"}, "at random, whatever"),
        ({"exploit": "np.argmin(row)"}, "lowest value"),
        ({"exploit": "np.argmax(np.maximum(row, 0))"}, "can be negative"),
        ({"explore": "np.random.randint(0, n_actions - 1)"}, "the last action"),
        ({"explore": "random.randint(1, n_actions - 1)"}, "the first action"),
        ({"explore": "random.choice(np.flatnonzero(row < max(row)))"}, "the best action"),
        ({"exploit": "np.argmax(Q[0])"}, ""),
        ({"exploit": "np.argmax(abs(row))"}, ""),
        ({"exploit": "0"}, ""),
        ({"test": "random.random() < 0.1"}, ""),
        ({"test": "random.random() < epsilon**2"}, ""),
    ],
)  # fmt: skip
def test_a_wrong_chooser_is_told_only_of_a_mistake_that_it_made(write, capsys, parts, words):
    assert not qviz.check(write(f"{RIGHT_UPDATE}\n{CHOOSER.format(**USUAL | parts)}"))
    named = likely_mistake(capsys)
    assert words in named
    assert bool(named) == bool(words)


@pytest.mark.parametrize(
    ("signature", "explore", "exploit"),
    [
        ("Q, state, epsilon", "random.randrange(4)", "np.argmax(Q[state])"),
        ("Q, state, epsilon, n_actions=4", "random.randint(0, 3)", "Q[state].argmax()"),
        ("s, actions, q_table, epsilon", "random.choice(actions)", "q_table[s].argmax()"),
        ("q, epsilon", "np.random.choice(len(q))", "random.choice(np.where(q == q.max())[0])"),
    ],
)  # fmt: skip
def test_choosers_as_tutorials_write_them_pass(write, signature, explore, exploit):
    chooser = f"return {explore} if np.random.rand() < epsilon else {exploit}"
    assert qviz.check(write(f"{RIGHT_UPDATE}\ndef choose_action({signature}): {chooser}"))


def test_each_function_is_reported_whatever_becomes_of_the_other(write, capsys):
    assert not qviz.check(write(f"def update_q(Q): return 1\n{CHOOSER.format(**USUAL)}"))
    first, second = capsys.readouterr().out.split("\n\n")
    assert "cannot call update_q" in first
    assert "choose_action is ε-greedy" in second

    assert not qviz.check(write(f"{RIGHT_UPDATE}\ndef choose_action(Q, s, eps): return max(Q[s])"))
    first, second = capsys.readouterr().out.split("\n\n")
    assert "update_q is right" in first
    assert "from 0 to 3, not 5.0" in second


def test_a_chooser_by_another_name_is_pointed_out(write, capsys):
    assert qviz.check(write(f"{RIGHT_UPDATE}\ndef policy(Q, s, eps): return 0\ndef plot(x): pass"))
    out = capsys.readouterr().out
    assert "No choose_action was found" in out
    assert "If policy is meant for that" in out


@pytest.mark.parametrize("body", ["pass", "...", "'To do.'", "raise NotImplementedError('later')"])
def test_a_stub_is_called_a_stub(write, capsys, body):
    assert not qviz.check(write(f"def update_q(Q, s, a, r, s2, lr, g):\n    {body}"))
    assert "update_q is still a stub" in capsys.readouterr().out


def test_both_functions_of_the_starter_file_are_stubs(capsys):
    assert not qviz.check(str(STARTER))
    assert capsys.readouterr().out.count("is still a stub") == 2


def test_an_import_is_called_needless_only_if_nothing_uses_it(write, capsys):
    assert not qviz.check(write("import absent_one\nimport absent_two.plots as plt"))
    out = capsys.readouterr().out
    assert "line 2: absent_one is not installed" in out
    assert out.count("is not needed and can go") == 2

    assert not qviz.check(write("from absent_one import make\nenv = make()"))
    assert "is not needed" not in capsys.readouterr().out


def test_a_file_can_import_one_beside_it(write):
    path = write("from beside_mine import update_q")
    path.with_name("beside_mine.py").write_text(RIGHT_UPDATE)
    assert qviz.check(path)


@pytest.mark.parametrize(
    "best",
    [
        "round(np.max(row), 12)",
        "{row.max(): 0}.popitem()[0]",
        "row[max(row.keys(), key=row.get)]",
    ],
)
def test_the_best_of_a_row_is_an_ordinary_number(write, best):
    right = {"target": "r + gamma * best", "new": "q + alpha * (target - q)"}
    assert qviz.check(write(UPDATE.format(best=best, **right)))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return NEW", "It returns a number"),
        ("Q = Q.copy(); Q[s, a] = NEW; return Q", "It changes a copy of Q"),
        ("return Q", "It leaves the Q that it was given"),
        ("max(Q[s2], key=Q[s2].get)", "Q[state].keys()"),
    ],
)
def test_an_update_that_never_reaches_the_table_is_told_why(write, capsys, body, words):
    body = body.replace("NEW", "Q[s, a] + alpha * (r + gamma * np.max(Q[s2]) - Q[s, a])")
    assert not qviz.check(write(f"def update_q(Q, s, a, r, s2, alpha, gamma): {body}"))
    assert words in capsys.readouterr().out
