"""From the caller's containers to a validated model frame. ``frame.build_frame`` is the entry."""
