"""The queue of steps. The database is the truth; messages only wake workers."""
