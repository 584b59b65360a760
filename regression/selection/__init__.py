"""Cross-validation, and the choice of a degree or a ridge by it."""
