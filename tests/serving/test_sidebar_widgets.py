import pytest
from streamlit.testing.v1 import AppTest

from qviz.settings import SETTINGS


def every_control_of(name):
    from qviz.settings import SETTINGS
    from qviz.ui.widgets import number_field, setting_widget

    setting = SETTINGS[name]
    setting_widget(setting, setting.default, key="control")
    if setting.has_slider:
        number_field(setting, setting.default, "Exact")


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_has_controls_that_streamlit_accepts(name):
    page = AppTest.from_function(every_control_of, args=(name,), default_timeout=60).run()
    assert not page.exception
    assert page.session_state["control"] == SETTINGS[name].default
