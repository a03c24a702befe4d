"""The edits that need to know where things are on the screen."""
