"""Spreadsheets of cases.

`sheet` gives the cells, `records` the table among them, `matching` what it means.
"""
