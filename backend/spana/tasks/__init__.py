"""Resources, the tasks that they are given, and their debriefs."""
