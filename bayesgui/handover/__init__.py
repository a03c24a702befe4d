"""One file that hands a model over: a live page, with the report below it."""
