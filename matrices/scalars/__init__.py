"""Number types, and the ``Domain`` that tells an algorithm how to compute with each."""
