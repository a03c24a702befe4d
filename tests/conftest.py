import gc
import os
import sys

import pytest

from bayesgui.app import system_check
from bayesgui.errors import BayesError

os.environ["QT_QPA_PLATFORM"] = os.environ.get("BAYESGUI_TEST_PLATFORM", "offscreen")


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    try:
        if sys.platform == "linux":
            system_check.check_libraries(system_check.QT)
    except BayesError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.fixture(scope="session")
def application(qapp):
    from PySide6.QtCore import QLocale

    from bayesgui.app.application import prepare

    QLocale.setDefault(QLocale("en_GB"))
    prepare(qapp)
    yield qapp
    qapp.clipboard().clear()


@pytest.fixture
def set_locale(application):
    """A function that gives the computer a locale, such as de_DE, until the test ends."""
    from PySide6.QtCore import QLocale

    before = QLocale()
    yield lambda name: QLocale.setDefault(QLocale(name))
    QLocale.setDefault(before)


@pytest.fixture(params=["C", "en_US", "de_DE", "fr_FR"])
def any_locale(request, set_locale):
    set_locale(request.param)


@pytest.fixture
def one_resample():
    """Every search in a window starts a bootstrap, for which `settle` would wait."""
    # With the `monkeypatch` fixture, a test's own patches would still hold while its window closes.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bayesgui.document.bootstrap_run.RESAMPLES", 1)
        patch.setattr("bayesgui.document.bootstrap_run.results_of", lambda work, *_, **__: work())
        yield


@pytest.fixture
def user(application, qtbot, tmp_path, one_resample):
    """Someone at the start page. Afterwards, no window or worker may be left."""
    from tests.support.user import User, assert_nothing_left

    gc.disable()  # as in the program: workers must not collect Qt objects
    someone = User(qtbot, tmp_path)
    yield someone
    someone.leave()
    gc.collect(1)
    gc.enable()
    assert_nothing_left(qtbot)


@pytest.fixture
def computer(user):
    """The same person, with the computer-failure example open."""
    from tests.support.networks import example

    user.open(example("computer-failure"))
    return user
