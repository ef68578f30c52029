"""One way to drive three browsers: Chromium by Playwright, and Firefox and WebKit by WebDriver.

Playwright drives only its own builds of the last two, and WebDriver drives those that a system installs.
"""

import base64
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

PHONE = 390, 720
TIME_ZONE = "Pacific/Auckland"  # far from UTC, so that a mix-up of the two shows
FRAME = """([src, width, height]) => new Promise((onload) => {
  const frame = Object.assign(document.createElement("iframe"), { src, width, height, onload });
  frame.style = "position: fixed; top: 0; left: 0; border: 0; z-index: 1";
  document.body.append(frame);
}).then(() => null)"""


class Tab:
    def goto_with_size(self, url, width, height):
        self.resize(width, height)
        self.goto(url)


class PlaywrightTab(Tab):
    def __init__(self, browser):
        self.page = browser.new_page(offline=True, has_touch=True, timezone_id=TIME_ZONE)
        self.screen = self.page.context.new_cdp_session(self.page)
        self.goto = self.page.goto
        self.reload = self.page.reload

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def run(self, function, argument=None):
        """Call a JavaScript function in the page, and wait for its result."""
        return self.page.evaluate(function, argument)

    def gestures(self, paths):
        """For each path, put a finger on its first point, move through the others, and lift the finger."""
        for path in paths:
            if len(path) == 1:
                self.page.touchscreen.tap(*path[0])
                continue
            for step, (x, y) in enumerate(path):
                kind = "touchMove" if step else "touchStart"
                self.screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            self.screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press(key)

    def back(self):
        self.page.go_back()

    def print(self, page, pdf):
        self.goto(page.as_uri())
        self.page.pdf(path=pdf, format="A4")


class WebDriverTab(Tab):
    """Has the methods of `PlaywrightTab`."""

    def __init__(self, driver):
        self.driver = driver
        self.goto = driver.get
        self.reload = driver.refresh
        self.back = driver.back

    def run(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def gestures(self, paths):
        actions = []
        for path in paths:
            first, *others = [{"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0} for x, y in path]
            actions += [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}]
        pointer = {"type": "pointer", "id": "finger", "parameters": {"pointerType": self.pointer}, "actions": actions}
        self.driver.execute("actions", {"actions": [pointer]})

    def press(self, keys):
        from selenium.webdriver import ActionChains, Keys

        codes = [key if len(key) == 1 else getattr(Keys, key.removeprefix("Arrow").upper()) for key in keys]
        ActionChains(self.driver).send_keys(*codes).perform()


class FirefoxTab(WebDriverTab):
    pointer = "touch"

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=size)

    def print(self, page, pdf):
        from selenium.webdriver.common.print_page_options import PrintOptions

        self.goto(page.as_uri())
        options = PrintOptions()
        options.set_page_size(PrintOptions.A4)
        pdf.write_bytes(base64.b64decode(self.driver.print_page(options)))


class WebKitTab(WebDriverTab):
    """WebKitGTK's driver has a mouse but no finger, and cannot print."""

    pointer = "mouse"

    def __init__(self, driver, environment):
        super().__init__(driver)
        self.environment = environment

    def resize(self, width, height):
        """The window cannot be made narrower than its toolbar, which is about 450 pixels."""
        toolbar = self.run("() => outerHeight - innerHeight")
        self.driver.set_window_size(width, height + toolbar)

    def goto_with_size(self, url, width, height):
        """A frame can be as narrow as a phone."""
        self.resize(1000, 800)
        self.goto(url)
        self.run(FRAME, [url, width, height])
        self.driver.switch_to.frame(0)

    def print(self, page, pdf):
        script = Path(__file__).with_name("webkit_print.py")
        subprocess.run([sys.executable, script, page, pdf], env=self.environment, check=True, timeout=60)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH. docs/play.md says what to install."
    return found


@contextmanager
def firefox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    service = webdriver.FirefoxService(program("geckodriver"), env=os.environ | {"TZ": TIME_ZONE})
    with webdriver.Firefox(options, service) as driver:
        yield FirefoxTab(driver)


@contextmanager
def webkit():
    from selenium import webdriver

    with virtual_screen() as display:
        environment = os.environ | {"TZ": TIME_ZONE, "DISPLAY": display, "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield WebKitTab(driver, environment)


@contextmanager
def virtual_screen():
    """Start an X server, and yield the name of its display."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1100x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
