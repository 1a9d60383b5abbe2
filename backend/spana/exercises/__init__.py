"""The demo and simulated flights."""
