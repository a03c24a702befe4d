"""Making live pages and reports of a document."""
