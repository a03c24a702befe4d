"""Tables of numbers, for results and for editing."""
