"""The worker of a server: it claims steps from the database and runs them."""
