"""A register inside an uploaded extension."""

from ibex_dse.domain.values import Frozen


class UnitRegister(Frozen):
    """One variable that becomes flip-flops, or an array of them."""

    extension: str
    path: tuple[str, ...]
    """The instances and named blocks below the extension's module, then the variable."""
    bits: int
    place: str
    """`file:line` of its declaration."""

    @property
    def name(self) -> str:
        return ".".join(self.path)
