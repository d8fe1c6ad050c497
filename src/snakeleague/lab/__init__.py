"""Experiments small enough to run a thousand times in seconds. The manual is docs/lab.md.

Arrays keep the runs on their last axis, so that one NumPy call moves all runs at once.
"""
