"""One object a gesture, from the press to the release or to Escape."""
