"""Questions about the best strategy: its policies, its worth, its risks, and the value of information."""
