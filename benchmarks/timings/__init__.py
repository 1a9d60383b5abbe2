"""The table of timings."""
