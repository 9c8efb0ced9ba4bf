"""Why a page couldn't be had."""


class FetchError(Exception):
    """`lasting` tells a page that will never come (gone, disallowed) from one that a later run may get."""

    def __init__(self, reason: str, lasting: bool) -> None:
        super().__init__(reason)
        self.lasting = lasting


class HostUnavailableError(FetchError):
    """Asking this host for anything more in this run would be useless, or rude."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, lasting=False)
