"""The web application: routing, guards and the live socket."""
