"""Measures from installed Python packages, found by entry point."""

from importlib.metadata import EntryPoint, entry_points

from relatum.errors import RelatumError, quoted, unknown
from relatum.measures.protocol import Measure

GROUP = "relatum.measures"


def installed_plugins() -> dict[str, EntryPoint]:
    """Listing them runs none of their code."""
    return {entry.name: entry for entry in entry_points(group=GROUP)}


def find_plugin(name: str) -> EntryPoint:
    plugins = installed_plugins()
    if not plugins:
        raise RelatumError(
            f"There is no plug-in {quoted(name)}: none is installed here.", code="unknown_name"
        )
    if name not in plugins:
        raise unknown("plug-in", name, plugins)
    return plugins[name]


def load_plugin(name: str) -> tuple[Measure, str]:
    """The measure, and the package and version that it comes from."""
    entry = find_plugin(name)
    package = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value
    return entry.load()(), package
