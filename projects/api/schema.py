"""Adjustments to the OpenAPI schema."""

from typing import Any


def keep_parameter_names(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """Clients that were generated from release 0.1.0 call a route's file format `style`."""
    paths = {}
    for path, operations in result["paths"].items():
        paths[path.replace("{file_format}", "{style}")] = operations
        for operation in operations.values():
            for parameter in operation.get("parameters", ()):
                if parameter["name"] == "file_format":
                    parameter["name"] = "style"
    return result | {"paths": paths}
