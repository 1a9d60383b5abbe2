"""Routes for drones. `planning.plan_air` takes a `problem.AirProblem` and returns a `plan.AirPlan`."""
