import pytest

from tests.people import OWNER


@pytest.fixture
def open_page():
    """Runs a page inside the shell, with no browser: `open_page("models", model="x@1")`."""
    from streamlit.testing.v1 import AppTest
    from streamlit.util import calc_hash

    from dashboard.navigation import ENTRIES

    def run(module, *, person=OWNER, state=None, **query):
        app = AppTest.from_function(_shell, args=(person,), default_timeout=120)
        app._page_hash = calc_hash(ENTRIES[module].path)  # switch_page takes only pages in files
        app.query_params.update({name: str(value) for name, value in query.items()})
        for key, value in (state or {}).items():
            app.session_state[key] = value
        app.run()
        assert not app.exception, app.exception[0]
        return app

    return run


def _shell(person):
    from dashboard import session, shell

    shell.run(person, session.Compute(jobs=1))
