from tests.browser.crowd import crowd


def test_ten_browsers_see_only_their_own_patients_while_two_runs_train(server, new_tab):
    assert crowd(server, new_tab, browsers=10, rounds=1).rounds_beside_two_runs == 1
