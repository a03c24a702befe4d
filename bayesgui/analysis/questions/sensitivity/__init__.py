"""How a target depends on table entries, constants and uncertain causes. `influences` is the way in."""
