"""The public models. Each combines a specification with a solver, and delegates to its result."""
