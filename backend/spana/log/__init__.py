"""The append-only log, which is the truth about an incident."""
