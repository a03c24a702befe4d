"""What the user does to a document: each command's edit, its undo label and its message."""
