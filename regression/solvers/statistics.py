"""The sufficient statistics of a linear model, whose size hardly grows with the number of rows."""

from typing import NamedTuple

from regression.data.frame import ModelFrame
from regression.data.schema import Schema
from regression.design.specs import LinearSpec
from regression.solvers.accumulation import accumulate_moments
from regression.solvers.moments import Moments


class SufficientStatistics(NamedTuple):
    schema: Schema
    moments: Moments

    @property
    def row_count(self) -> int:
        return self.schema.row_count

    def add(self, other: SufficientStatistics) -> SufficientStatistics:
        first, second = self._adopt_names(other.schema), other._adopt_names(self.schema)
        schema = first.schema.merge(second.schema)
        return SufficientStatistics(schema, first.moments.add(second.moments))

    def subtract(self, part: SufficientStatistics) -> SufficientStatistics:
        """Return the statistics of the other rows. The ranges stay those of all rows."""
        schema = self.schema._replace(
            row_count=self.schema.row_count - part.schema.row_count,
            log_weight_sum=self.schema.log_weight_sum - part.schema.log_weight_sum,
        )
        moments = self.moments.add(part._adopt_names(self.schema).moments, -1)
        return SufficientStatistics(schema, moments)

    def _adopt_names(self, schema: Schema) -> SufficientStatistics:
        """Columns without names take those of ``schema``, by position."""
        old, new = self.schema.numeric_columns, schema.numeric_columns
        if self.schema.has_names or not schema.has_names or len(old) != len(new):
            return self
        names = dict(zip(old, new))
        return SufficientStatistics(
            self.schema.rename_columns(names), self.moments.rename_columns(names)
        )


def accumulate_statistics(spec: LinearSpec, frame: ModelFrame) -> SufficientStatistics:
    """Return the statistics of at least one row."""
    schema = frame.infer_schema()
    return SufficientStatistics(schema, accumulate_moments(spec.build_design(schema), frame))
