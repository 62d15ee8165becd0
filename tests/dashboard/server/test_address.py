import shutil
import socket
import ssl
import subprocess

import pytest

from core.errors import InputError
from dashboard.server.address import Address
from tests.dashboard.server.client import Client
from tests.servers import serving


def test_a_busy_port_is_named_with_the_remedy(radrisk):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        finished = radrisk("--port", port, "--no-browser")
    assert (finished.code, finished.out) == (1, "")
    assert f"Port {port} is in use" in finished.err
    assert "--port" in finished.err


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "radrisk.example"])
def test_listening_beyond_loopback_needs_tls_or_a_proxy(host):
    with pytest.raises(InputError, match=r"--tls-cert .* --behind-proxy"):
        Address(host).listen()


def test_bad_tls_files_and_names_are_refused(tmp_path):
    junk = tmp_path / "junk.pem"
    junk.write_text("not a certificate")
    for address, message in [
        (Address(port=0, tls_cert=junk), "both"),
        (Address(port=0, tls_cert=junk, tls_key=junk), "PEM"),
        (Address(port=0, tls_cert=junk, tls_key=tmp_path / "absent"), "PEM"),
        (Address(port=0, names=("https://radrisk.example",)), "one name"),
        (Address(port=0, names=("*",)), "one name"),
    ]:
        with pytest.raises(InputError, match=message):
            address.listen()


def test_the_printed_address_is_one_that_a_browser_can_open(tmp_path):
    assert Address("0.0.0.0", behind_proxy=True).url(80) == "http://127.0.0.1:80"
    assert Address("::1").url(80) == "http://[::1]:80"
    named = Address("0.0.0.0", names=("radrisk.example",), tls_cert=tmp_path)
    assert named.url(443) == "https://radrisk.example:443"
    assert named.allowed_hosts == {"localhost", "127.0.0.1", "::1", "radrisk.example"}


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_tls_is_served_with_a_secure_cookie(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", *request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    with serving(tmp_path / "home", "--no-demo", "--tls-cert", cert, "--tls-key", key) as server:
        client = Client(server.url, tls=ssl.create_default_context(cafile=cert))
        assert server.url.startswith("https://")
        assert client.request("/").status == 401
        cookie = client.request(server.link.removeprefix(server.url)).headers["Set-Cookie"]
        assert "Secure" in cookie
