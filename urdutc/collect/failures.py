"""The errors for a page that could not be fetched."""


class FetchError(Exception):
    """`lasting` is True for a permanent failure (the page is gone or forbidden), and False if a later run may work."""

    def __init__(self, reason: str, lasting: bool) -> None:
        super().__init__(reason)
        self.lasting = lasting


class HostUnavailableError(FetchError):
    """This run should send no more requests to the host, because they would fail or would be unwelcome."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, lasting=False)
