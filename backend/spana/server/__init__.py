"""Settings, the database and the processes of one installation."""
