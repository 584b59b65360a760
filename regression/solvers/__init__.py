"""From the design matrix to the parameters. Read ``least_squares.py`` and ``irls.py`` first."""
