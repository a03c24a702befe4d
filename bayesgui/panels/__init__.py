"""The side panel's sections, and the outline."""
