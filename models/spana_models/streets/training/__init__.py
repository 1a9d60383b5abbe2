"""Trains the `gnn-dqn` planner. `network` and `loop` need the `train` extra."""
