"""What the cards say. `painting/` draws it."""
