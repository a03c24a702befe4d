"""Edits: functions that take a network and return a new one, or raise a BayesError."""
