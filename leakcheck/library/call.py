"""One call of a modelled function, as an effect sees it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from leakcheck.domain.tables import Table
from leakcheck.domain.values import NONE, Arguments, Value, literal
from leakcheck.library.models import Model

if TYPE_CHECKING:
    from leakcheck.library.session import Session


class Call(NamedTuple):
    session: Session
    model: Model
    arguments: Arguments
    """A method's receiver comes first."""

    def has(self, trait: str) -> bool:
        return trait in self.model.traits

    def given(self, *names: str) -> Value | None:
        """The first of these parameters that has an argument other than None."""
        parameters = self.model.parameters
        for name in names:
            value = self.arguments.get(parameters.index(name) if name in parameters else None, name)
            if value is not None and value != NONE:
                return value
        return None

    def option(self, name: str) -> str | int | float | bool | None:
        return literal(self.given(name))

    def subject(self) -> Value | None:
        """The argument that holds the rows."""
        if self.model.data:
            return self.given(self.model.data)
        return self.arguments.get(0, *self.model.parameters[:1], "X", "data", "dtrain")

    def table(self) -> Table | None:
        """The subject, taken to be a table even if nothing has shown that yet."""
        return self.session.table(self.subject())


Effect = Callable[[Call], Value | None]
"""Returns None to be treated as an unknown call."""
