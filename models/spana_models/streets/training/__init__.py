"""Trains the `gnn-dqn` planner. All but `episodes` need the `train` extra."""
