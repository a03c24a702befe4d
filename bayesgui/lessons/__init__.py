"""Guided lessons, which are data files. docs/lessons.md tells teachers how to write one."""
