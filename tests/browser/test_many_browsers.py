"""The short form. `python -m benchmarks.browsers` does the same with ten, for many rounds."""

from tests.browser.crowd import crowd


def test_browsers_at_once_see_only_their_own_patients_while_two_runs_train(server, new_tab):
    assert crowd(server, new_tab, browsers=3, rounds=1).rounds_beside_two_runs == 1
