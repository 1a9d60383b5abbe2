"""Route plans, from request to export."""
