"""A visitor in WebKit, the engine of Safari. Playwright cannot drive the system's, so this uses WebDriver."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.visitor import PATIENCE


@contextmanager
def virtual_display():
    """Gives the name of a new X display. WebKitGTK cannot run without one."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def launch_webkit():
    with virtual_display() as display:
        environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"}
        environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # OpenGL in software is far slower
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            driver.set_window_size(1280, 860)
            yield driver


class DrivenVisitor:
    """Does what a `Visitor` does, through a WebDriver."""

    def __init__(self, driver, url):
        self.driver = driver
        driver.get(url)

    def text(self, element):
        return self.driver.execute_script("return document.getElementById(arguments[0]).textContent", element)

    def waits_until(self, is_so):
        """A page that says that it cannot run fails the test at once."""
        wait = WebDriverWait(self.driver, PATIENCE / 1000, poll_frequency=0.1)
        wait.until(lambda _: is_so() or self.text("failure-text"))
        assert not self.text("failure-text")

    def reads(self, element, pattern):
        self.waits_until(lambda: re.search(pattern, self.text(element), re.S))

    def sees(self, pattern):
        self.reads("screen-text", pattern)

    def click(self, selector):
        self.waits_until(lambda: self.driver.find_elements("css selector", selector))
        self.driver.find_element("css selector", selector).click()

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def waits_for(self, expression):
        self.waits_until(lambda: self.evaluate(expression))

    def type_with_control(self, key):
        with self.holding(webdriver.Keys.CONTROL):
            self.type(key)

    def type(self, text):
        webdriver.ActionChains(self.driver).send_keys(text.replace("\n", webdriver.Keys.RETURN)).perform()

    @contextmanager
    def holding(self, key):
        webdriver.ActionChains(self.driver).key_down(key).perform()
        yield
        webdriver.ActionChains(self.driver).key_up(key).perform()
