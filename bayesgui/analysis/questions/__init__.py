"""An analyst’s questions, one a module. `analyst` asks them by name, for scripts."""
