"""A plan cuts a job into self-contained tasks, and joblib runs them."""
