"""Streamlit's settings. Its defaults are wrong for patient data, and nothing may put them back."""

import os
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from streamlit import config
from streamlit.components.v2 import manifest_scanner

from core.files import MAX_BYTES
from dashboard.server.guard import NAME_HEADER, ROLE_HEADER

_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.enableRich": False,
    "logger.level": "error",
    "runner.postScriptGC": False,  # a full collection after every click is a visible pause
    # The guard refuses every foreign Origin. Streamlit's own cookie for that is readable by
    # scripts, and shared by all servers on a host.
    "server.enableXsrfProtection": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MAX_BYTES >> 20,
    "server.trustedUserHeaders": {NAME_HEADER: "name", ROLE_HEADER: "role"},
}


def configure_streamlit() -> None:
    """Use these settings alone: `STREAMLIT_*` variables and `.streamlit` folders are not read."""
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    config.get_config_files = lambda file_name: []
    manifest_scanner.scan_component_manifests = lambda max_workers=4: []  # slow, and none is used
    theme = tomllib.loads(files("dashboard").joinpath("assets/theme.toml").read_text("utf-8"))
    config.get_config_options(force_reparse=True, options_from_flags=_SETTINGS | _dotted(theme))


def _dotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        flat |= _dotted(value, f"{prefix}{key}.") if nested else {prefix + key: value}
    return flat
