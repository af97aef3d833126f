"""One run with each seat on a PC of its own: the rig's wire, carried by Dask."""
