"""Model files: JSON with the settings and the exact sums of a fit. See docs/file-formats.md."""
