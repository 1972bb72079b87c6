"""Expected errors. Each has a stable `kind` and, where one exists, a remedy."""


class StillroomError(Exception):
    """Something that a user can act on."""

    kind = "error"

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}".strip()


class UsageError(StillroomError):
    """The call itself is wrong."""

    kind = "usage"


class NotFoundError(StillroomError):
    """No skill or workspace has that id."""

    kind = "not_found"


class UnavailableError(StillroomError):
    """The machine lacks a sandbox, an application or a package. Never a skill's fault."""

    kind = "unavailable"


class NotApplicableError(StillroomError):
    """The domain lacks the capability that is asked for."""

    kind = "not_applicable"


class SourceError(StillroomError):
    """A resource cannot be fetched or read."""

    kind = "source"


class RenderError(StillroomError):
    """The application cannot open or draw a document."""

    kind = "render"


class ContractError(StillroomError):
    """Code does not follow the skill contract."""

    kind = "contract"


class ModelError(StillroomError):
    """A model gave no usable reply."""

    kind = "model"


class StoreError(StillroomError):
    """Something stored in a wiki cannot be read."""

    kind = "store"
