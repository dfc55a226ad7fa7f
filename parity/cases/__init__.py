"""One module for each topic, with a list CASES and, optionally, a list RANDOM."""
