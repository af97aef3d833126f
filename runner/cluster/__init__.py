"""Several rig PCs, through Dask distributed. No other package imports Dask."""
