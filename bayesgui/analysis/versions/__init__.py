"""Two versions of a network, "yours" and "theirs": how they differ, and what that does to the answers."""
