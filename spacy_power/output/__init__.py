"""From tables to CSV files, plots, the methods text and the report."""
