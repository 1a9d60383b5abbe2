"""Finding a phone from the strength of its signal, and steering a drone towards it."""
