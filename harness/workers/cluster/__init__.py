"""Plays slices on a Dask cluster.

`group` follows the cluster's workers, and holds a `connection` to each. In a Dask worker only the small `agent` runs:
it passes messages to and from a worker process, which plays slices just as one on this machine does.
"""
