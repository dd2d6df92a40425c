"""Tables, transactions, migrations and dumps; the same on SQLite and PostgreSQL."""
