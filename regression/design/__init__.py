"""From a model frame to the design matrix X: formulas, terms, contrasts and their evaluation."""
