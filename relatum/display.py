"""What a result can do in a notebook: be a data frame, a text, a table or a chart."""

from typing import TYPE_CHECKING, Any

from relatum.terms import labelled

if TYPE_CHECKING:
    from relatum.publishing.notebook import Chart, View


class Displayed:
    """A dataclass that inherits this needs `repr=False`, and a view in `publishing.notebook`."""

    def to_frame(self, backend: str | None = None) -> Any:
        """Give the result as a data frame.

        Args:
            backend: `pandas` or `polars`. By default, the first of them that is installed.

        Returns:
            A row for each pair, rating, measure or record that the result is about.

        Raises:
            RelatumError: If neither library is installed.
        """
        return self._view().frame(backend)

    def chart(self) -> "Chart":
        """Draw the result.

        Returns:
            A chart that shows itself in a notebook. `render("pdf")` gives it as a file's bytes.

        Raises:
            RelatumError: If there is nothing to draw.
        """
        return self._view().chart()

    def __repr__(self) -> str:
        return self._view().text()

    def _repr_html_(self) -> str:
        return self._view().html()

    def _view(self) -> "View":
        from relatum.publishing.notebook import view_of

        return view_of(self)


def as_shown(value: object) -> str:
    """A cell of a printed table. An interval is a pair of numbers."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        return " to ".join(map(as_shown, value))
    if isinstance(value, str):
        return labelled(value)
    return f"{value:,}" if isinstance(value, int) else str(value)
