"""Background work. Its rows are the truth; the broker only wakes workers."""
