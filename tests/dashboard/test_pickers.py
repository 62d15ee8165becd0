from streamlit.testing.v1 import AppTest


def picker_app():
    import streamlit as st

    from dashboard.pickers import choose
    from dashboard.widgets import problems

    if not st.session_state.get("elsewhere"):
        with problems():
            offered = st.session_state.get("offered", ["b@1", "a@2", "a@1"])
            st.text(choose("Model", {label: label for label in offered}, parameter="model"))


def opened(**query):
    app = AppTest.from_function(picker_app, default_timeout=60)
    app.query_params.update(query)
    return app.run()


def leave_and_return(app):
    app.query_params.clear()
    app.session_state["elsewhere"] = True
    app.run()
    app.session_state["elsewhere"] = False
    return app.run()


def test_a_link_chooses_its_version_and_a_bare_name_the_newest():
    assert opened(model="a@1").text[0].value == "a@1"
    assert opened(model="a").text[0].value == "a@2"


def test_a_link_to_something_absent_shows_nothing_in_its_place():
    app = opened(model="gone@1")
    assert not app.text
    assert "not here" in app.error[0].value
    assert app.selectbox[0].select("a@1").run().text[0].value == "a@1"


def test_a_choice_goes_into_the_address_and_survives_a_change_of_page():
    app = opened().selectbox[0].select("a@1").run()
    assert "a@1" in app.query_params["model"]
    assert leave_and_return(app).text[0].value == "a@1"


def test_a_newcomer_never_displaces_what_is_on_the_screen_but_is_the_next_default():
    app = opened()
    app.session_state["offered"] = ["c@1", "b@1"]
    assert app.run().text[0].value == "b@1"
    assert leave_and_return(app).text[0].value == "c@1"
