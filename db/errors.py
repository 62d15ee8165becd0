"""What can go wrong with the registry's file."""


class RegistryError(Exception):
    """The file cannot be used. The message names the cause and the remedy."""
