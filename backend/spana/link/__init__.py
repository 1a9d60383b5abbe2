"""`spana link`, the reference ground station: it joins telemetry with what a receiver hears, and posts it."""
