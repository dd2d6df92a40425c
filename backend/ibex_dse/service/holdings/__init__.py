"""Uploads and added libraries on a server: whose each is, who sees it, and which studies use it."""
