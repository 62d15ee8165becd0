"""The form of a sign-in link."""

SIGN_IN, SIGN_OUT = "/sign-in", "/sign-out"
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8501


def sign_in_link(base_url: str, token: str) -> str:
    return f"{base_url.rstrip('/')}{SIGN_IN}?token={token}"


def token_in(text: str) -> str:
    """The token, from a whole link or on its own."""
    return text.rpartition("token=")[2].strip()
