"""Plots and charts, and their axes."""
