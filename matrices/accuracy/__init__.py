"""What makes a textbook algorithm reliable in floating point. There are two mechanisms.

    precision.py    bound the error of a result, and rerun with more digits if it is too large
    rank.py         decide which entries count as zero during elimination

The other files apply them, each to one family of problems. This layer calls ``algorithms``, and
never the reverse. The third mechanism, for derivatives, is in ``solvers/dual.py``.
"""
