"""Files of headless jobs, run on local cores or on the Celery workers."""
