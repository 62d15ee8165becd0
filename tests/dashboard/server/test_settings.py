from tests.dashboard.server.client import elements, run_page, session_of


def test_a_users_own_streamlit_settings_change_nothing(owner, server):
    with owner.stream() as stream:
        start = session_of(run_page(stream))
    assert not start.config.gather_usage_stats
    assert start.custom_theme.light.primary_color
    assert "fonts.invalid" not in str(start)
    assert server.url.startswith("http://127.0.0.1:")
    assert owner.request("/_stcore/agent/interact", "POST", "{}").status >= 400


def test_a_fault_shows_no_traceback_and_logs_no_value(owner, server):
    with owner.stream() as stream:
        shown = run_page(stream, query="fail=patient-0042")
    (alert,) = elements(shown, "alert")
    assert "fault of its own" in alert.body
    assert not elements(shown, "exception")
    log = server.log.read_text()
    assert "in render" in log
    assert "KeyError" in log
    assert "patient-0042" not in log
