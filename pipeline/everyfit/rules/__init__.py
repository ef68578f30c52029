"""What each kind's rule for `verify` is made of. It shares no code with what it checks."""
