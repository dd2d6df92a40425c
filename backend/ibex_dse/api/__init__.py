"""The REST API and the dashboard's files. Handlers translate HTTP; `service` does the work."""
