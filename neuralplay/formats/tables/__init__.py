"""Reading tables as people really save them. Importing `reader` loads pandas, so it is done on first use."""
