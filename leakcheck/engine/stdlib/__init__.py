"""The built-in functions and the parts of the standard library that move values about."""

from leakcheck.engine.stdlib import iteration, objects, values  # noqa: F401  (They fill FUNCTIONS.)
from leakcheck.engine.stdlib.registry import FUNCTIONS, NEVER, FieldFactory

__all__ = ["FUNCTIONS", "NEVER", "FieldFactory"]
