"""What users set: the options of the commands, and the TOML files that hold settings."""
