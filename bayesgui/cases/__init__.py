"""Spreadsheets of cases, read in three steps.

1. `sheet` gives the cells, from `delimited` text, a `workbook` or a file of `netica`.
2. `records` finds the table among them, with `table`, `header`, `rows`, `totals`, `fill_down`,
   `cross_tables` and `wide`.
3. `matching` says what its columns mean, with `roles`, `weights`, `decimals`, `meanings` and `uses`.
   For a time model, `series_columns`, `times`, `dates` and `steps` also put the rows in order, as a `Series`.

Where a step finds two plausible readings it gives an `Ambiguity`, which `Options` settle.

A *line* is counted from 1, as the user sees it in the file, and a *row* is an index from 0. A *value* is
one of a column's different texts, and its *place* is its index among them.
"""
