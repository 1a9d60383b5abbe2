"""The probability map and the live picture, replayed from the log."""
