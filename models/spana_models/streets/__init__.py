"""Routes through real streets for teams and vehicles. Start at `planners.plan_streets`."""
