"""Reports as files and text for use elsewhere."""
