"""The typed results of the API's calls. Each has the fields of its command's `--json`."""
