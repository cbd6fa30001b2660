from relatum.errors import RelatumError


class Refusal(RelatumError):
    """A sound request that the state of things does not allow. Scripts rely on `code`."""

    def __init__(self, code: str, detail: str, *, status: int = 409) -> None:
        super().__init__(detail)
        self.code, self.status = code, status
