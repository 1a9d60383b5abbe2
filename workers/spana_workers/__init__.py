"""The Celery app and its short tasks."""
