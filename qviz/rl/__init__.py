"""The reinforcement learning itself. It needs NumPy, and nothing from the rest of qviz.

Read it in this order:

1. textbook.py: all of Q-learning in one file, which runs by itself.
2. q_learning.py: the same update, as the app runs it. Each other rule differs by a few lines.
3. policy.py and loop.py: how a move is chosen, and the one loop that runs every rule.
4. mdp.py and planning/: a world as a table of outcomes, and its exact values.
5. dqn.py, network.py and adam.py: a network in place of the table.
"""
