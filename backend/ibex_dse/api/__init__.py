"""The REST API and the dashboard's files. Handlers translate HTTP; `jobs` does the work."""
