from functools import partial

import numpy as np
import pytest

import qviz
from qviz import InputError, Run

USUAL = "Q, state, action, reward, next_state, alpha, gamma"


def update_q(Q, state, action, reward, next_state, alpha, gamma):
    Q[state][action] += alpha * (reward + gamma * max(Q[next_state]) - Q[state][action])


def learned(agent):
    return Run("four-by-three", agent=agent, alpha=0.3, gamma=0.8, max_steps=9).seek(120).q


@pytest.mark.parametrize(
    ("signature", "in_usual_order"),
    [
        ("Q, state, action, reward, next_state, gamma, alpha", USUAL),
        (f"{USUAL}, done", USUAL),
        ("Q, state, action, reward, next_state, done, alpha=0.1, gamma=0.9", USUAL),
        (f"{USUAL}, verbose=False, extra=None", USUAL),
        ("Q, state, action, reward, next_state, /, *, gamma, alpha, **rest", USUAL),
        ("Q, state, action, reward, next_state, g, a", "Q,state,action,reward,next_state,a,g"),
        ("s, a, r, s_, q_table, discount, lr", "q_table, s, a, r, s_, lr, discount"),
        ("Q, s, a, s1, r, γ, α", "Q, s, a, r, s1, α, γ"),
        ("Q, s2, s1, a, r, lr, y", "Q, s1, a, r, s2, lr, y"),
        ("Q, state, old_state, a, r, lr, g", "Q, old_state, a, r, state, lr, g"),
        ("qTable, obs, nextObs, act, rew, ALPHA, GAMMA", "qTable,obs,act,rew,nextObs,ALPHA,GAMMA"),
        ("a, b, c, d, e, f, g", "a, b, c, d, e, f, g"),
        ("Q, etat, a, gain, suivant, done, pas, remise", "Q, etat, a, gain, suivant, pas, remise"),
        ("*given", "*given"),
    ],
)  # fmt: skip
def test_arguments_go_by_name_and_by_position_where_names_say_nothing(
    write, signature, in_usual_order
):
    path = write(
        f"def update_q({signature}):\n    q, s, a, r, n, al, ga = ({in_usual_order},)\n"
        "    q[s][a] += al * (r + ga * max(q[n]) - q[s][a])"
    )
    assert qviz.check(path)
    assert np.array_equal(learned(path), learned(update_q))


@pytest.mark.parametrize(
    ("signature", "words"),
    [
        ("state, action, reward, next_state", "no parameter for Q, alpha, gamma"),
        ("Q, state, action, reward, next_action, alpha, gamma", "give as next_action"),
        (f"self, {USUAL}", "give as self"),
        ("Q, s, r, a, s2, first, second", "give as first, second"),
        (f"{USUAL}, lr", "alpha and lr seem to be the same"),
    ],
)
def test_a_signature_that_cannot_be_matched_is_shown_the_wanted_one(write, signature, words):
    with pytest.raises(InputError, match=words) as refusal:
        Run(agent=write(f"def update_q({signature}): pass"))
    assert f"def update_q({USUAL}):" in str(refusal.value)


def test_done_is_true_only_at_an_ending_and_truncated_only_at_the_time_limit():
    told = []

    def listen(Q, s, a, r, s2, alpha, gamma, truncated, terminated):
        told.append((terminated, truncated))

    run = Run(qviz.parse_world("S.G"), agent=listen, max_steps=3)
    steps = [run.step() for _ in range(100)]
    assert told == [(step.done, step.timed_out) for step in steps]
    assert set(told) == {(False, False), (True, False), (False, True)}


@pytest.mark.parametrize(
    "best",
    [
        "max(Q[n]) if n in Q else 99",
        "max(Q[n]) if Q[n] else 99",
        "max(Q.get((n, b), 99) for b in range(4))",
        "max(Q[n, b] if (n, b) in Q else 99 for b in range(4))",
        "max(Q[n][b] if b in Q[n] else 99 for b in range(4))",
        "max(Q.setdefault(n, [99] * 4))",
        "max(Q.get(n, {}).values())",
        "max(value for _, value in Q[n].items())",
        "Q[n][Q[n].index(max(Q[n]))] if max(Q[n]) in Q[n] else 99",
        "Q[n, np.argmax(Q[n, :])]",
    ],
)
def test_q_can_be_used_as_an_array_as_lists_or_as_a_dict(write, best):
    path = write(
        f"def update_q(Q, s, a, r, n, lr, g):\n    Q[s, a] += lr * (r + g * ({best}) - Q[s, a])"
    )
    assert np.array_equal(learned(path), learned(update_q))


@pytest.mark.parametrize("misuse", ["Q.loc[state]", "max(Q[state], key=Q[state].get)", "Q['a']"])
def test_any_other_use_of_q_is_told_what_q_is(write, misuse):
    with pytest.raises(InputError, match="Q has a row for every state"):
        Run(agent=write(f"def update_q({USUAL}): {misuse}")).step()


def test_a_partial_or_a_method_serves_as_a_function():
    class Learner:
        def learn(self, Q, s, a, r, s2, lr, g):
            update_q(Q, s, a, r, s2, lr, g)

    assert qviz.check(Learner().learn)
    assert qviz.check(partial(update_q))
