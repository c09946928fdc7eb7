"""The gridworld and its values, drawn."""
