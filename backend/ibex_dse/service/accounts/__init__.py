"""Users, their credentials, and what each may do."""
