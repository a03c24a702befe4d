"""The editor of a node's probability table."""
