"""The timing report: what is timed, how, and the pages that show it."""
