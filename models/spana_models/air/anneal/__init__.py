"""The default air planner: simulated annealing over free waypoints. `search.search` runs it."""
