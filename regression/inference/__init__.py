"""The results of fits, with their standard errors, tests, intervals, diagnostics and summaries."""
