"""From a study to its points, from a point to its steps, and from their results to a report."""
