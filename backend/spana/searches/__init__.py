"""Reports of ground that was searched."""
