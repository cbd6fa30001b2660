from collections.abc import Mapping

from relatum.errors import RelatumError


class Refusal(RelatumError):
    """A sound request that the state of things does not allow. Scripts rely on `code`."""

    def __init__(
        self, code: str, detail: str, *, status: int = 409, more: Mapping[str, object] | None = None
    ) -> None:
        super().__init__(detail, code=code)
        self.status, self.more = status, more or {}

    def as_json(self) -> dict[str, object]:
        return {"code": self.code, "detail": str(self), **self.more}
