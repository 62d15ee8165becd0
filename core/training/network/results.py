"""What Chen's protocol finds, beyond what every protocol does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NetworkResults:
    inputs: tuple[str, ...]
