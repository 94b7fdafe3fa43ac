"""The report and the live table, which share one table widget."""
