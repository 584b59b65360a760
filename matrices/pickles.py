"""Module aliases, so that matrices pickled by an earlier release still load.

A pickle names the module of each entry type, and three of those modules have moved.
"""

import sys

from matrices import scalars
from matrices.scalars import float32_adapter, modular, surd

MOVED_MODULES = {
    "matrices.numbers": scalars,
    "matrices.numbers.coarse": float32_adapter,
    "matrices.numbers.modular": modular,
    "matrices.numbers.surd": surd,
}


def register_moved_modules() -> None:
    sys.modules.update(MOVED_MODULES)
