import pytest

from tests.people import OWNER


@pytest.fixture
def open_page(monkeypatch):
    """Runs a page inside the shell, with no browser: `open_page("models", model="x@1")`."""
    from streamlit.testing.v1 import AppTest
    from streamlit.util import calc_hash

    from dashboard.navigation import ENTRIES

    # Otherwise every app begins by reading the metadata of every installed package.
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)

    def run(module, *, person=OWNER, state=None, scheduler=None, **query):
        app = AppTest.from_function(_shell, args=(person, scheduler), default_timeout=120)
        app._page_hash = calc_hash(ENTRIES[module].path)  # switch_page takes only pages in files
        app.query_params.update({name: str(value) for name, value in query.items()})
        for key, value in (state or {}).items():
            app.session_state[key] = value
        app.run()
        assert not app.exception, app.exception[0]
        return app

    return run


def _shell(person, scheduler):
    from dashboard import session, shell

    shell.run(person, session.Compute(jobs=1, scheduler=scheduler))
