"""Seeing versus doing. docs/causes.md gives the method.

The two `sides` of a finding are computed, and a `comparison` says why they differ, with their
`back_doors` and the adjustment `worked` out.
"""
