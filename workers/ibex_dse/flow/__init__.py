"""Runs steps with real tools. Knows no Celery, SQL or HTTP."""
