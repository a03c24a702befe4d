"""Timings, run by hand. docs/performance.md has the commands, the method and the results."""
