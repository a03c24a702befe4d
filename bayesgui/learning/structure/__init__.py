"""Learning the arcs.

The methods number the columns from 0, and `methods` turns their result into a network.
"""
