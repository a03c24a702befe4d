"""The preview of a file of cases, and the pages of the Data menu."""
