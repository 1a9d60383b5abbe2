"""Incidents, accounts, jobs, the API, file formats and the command line."""
