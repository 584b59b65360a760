"""The mathematics: one textbook algorithm in each file, on plain lists.

Each takes ``rows`` or ``columns``, whichever it iterates over, and the ``Domain`` of their entries,
which supplies zero, one and a dot product. Nothing here estimates rounding error: that is the job
of ``matrices.accuracy``. docs/tour.md gives a reading order.
"""
