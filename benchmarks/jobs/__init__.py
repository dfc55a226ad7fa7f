"""One module for each package, with a list JOBS."""
