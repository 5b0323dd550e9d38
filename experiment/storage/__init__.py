"""A session on the disk: its columns, its log and sidecar, and reading them back to resume."""
