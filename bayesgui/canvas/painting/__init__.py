"""Drawing, in scene coordinates. Nothing here changes anything."""
