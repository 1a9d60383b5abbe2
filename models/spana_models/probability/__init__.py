"""The incident's one map: weighted hypotheses of where the person is, and the evidence that weighs them."""
