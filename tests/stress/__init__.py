"""Long trials, run by hand. Each is a pytest file that the usual run does not collect."""
