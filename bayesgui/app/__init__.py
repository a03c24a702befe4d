"""The program: its windows, their actions, files and settings."""
