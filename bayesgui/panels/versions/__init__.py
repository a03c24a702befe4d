"""The page that compares the network with another version, and the bar that says so."""
