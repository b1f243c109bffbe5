"""Many runs at once: sweeps and tournaments, on this machine or on a Dask cluster."""
