"""Monte Carlo simulation: plays many games in batches, on threads, processes or Dask, and summarises them."""
