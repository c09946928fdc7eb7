"""Firefox and WebKit under Selenium, as the system's packages install them."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from selenium import webdriver

# Selenium Manager is not run for a driver whose path is given. These hold it back if it ever is.
SELENIUM_SETTINGS = {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
# The drivers and the Lab are all on this machine.
NO_PROXY = {"no_proxy": "localhost,127.0.0.1"}

# geckodriver turns off updates and telemetry. These turn off Firefox's other requests.
FIREFOX_PREFERENCES = {
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}


def program(*names, install, folders=()):
    """The first of these on PATH or in the folders. Without one, CI fails and others skip."""
    path = os.pathsep.join([*os.get_exec_path(), *map(str, folders)])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    why = f"{names[0]} was not found. Install it with `{install}`."
    if os.environ.get("CI"):
        pytest.fail(why, pytrace=False)
    pytest.skip(why)


@contextmanager
def firefox(environment, log):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox", install="apt install firefox-esr")
    options.add_argument("--headless")
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(
        program("geckodriver", install="conda install --channel conda-forge geckodriver"),
        log_output=log,
        # A release of Firefox ignores `services.settings.server` without this.
        env=environment | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
    )
    with webdriver.Firefox(options=options, service=service) as driver:
        yield driver


@contextmanager
def webkit(environment, log):
    install = "apt install webkit2gtk-driver"
    driver_path = program("WebKitWebDriver", install=install)
    options = webdriver.WebKitGTKOptions()
    folders = sorted(Path("/usr/lib").glob("*/webkit2gtk-4.*"), reverse=True)
    options.binary_location = program("MiniBrowser", install=install, folders=folders)
    options.add_argument("--automation")
    with private_display() as display:
        screen = {"DISPLAY": display, "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(driver_path, log_output=log, env=environment | screen)
        with webdriver.WebKitGTK(options=options, service=service) as driver:
            yield driver


@contextmanager
def private_display():
    """MiniBrowser cannot run headless. Xvfb picks a free display, and prints it when ready."""
    xvfb = program("Xvfb", install="apt install xvfb")
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            if not number:
                raise RuntimeError("Xvfb did not start.")
            yield f":{number}"
        finally:
            server.terminate()


BROWSERS = {"firefox": firefox, "webkit": webkit}


@contextmanager
def started(name, folder):
    """The driver of one of BROWSERS, until the block ends. The folder is the browser's home."""
    homes = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    with patch.dict(os.environ, SELENIUM_SETTINGS | NO_PROXY):
        environment = os.environ | dict.fromkeys(homes, str(folder))
        with BROWSERS[name](environment, str(folder / "driver.log")) as driver:
            yield driver
