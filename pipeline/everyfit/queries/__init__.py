"""Questions to a job, answered by its engine."""
