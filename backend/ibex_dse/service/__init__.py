"""What the service does, apart from HTTP and Celery: studies, the queue of steps, accounts and care."""
