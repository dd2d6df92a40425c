"""What can be measured, and how a study becomes points, steps and reports."""
