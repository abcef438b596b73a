"""One build, one browser and one loopback server, shared by all the tests of the book."""

import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from _ext import BUILD, ROOT, browser, chapters, pages


def pytest_generate_tests(metafunc):
    for argument, names in {"chapter": chapters().values(), "page": pages()}.items():
        if argument in metafunc.fixturenames:
            metafunc.parametrize(argument, list(names))


@pytest.fixture(scope="session")
def built():
    """The output folder, after a strict build of the site and the slides."""
    subprocess.run([sys.executable, "-m", "_ext", "book", "slides"], cwd=ROOT, check=True)
    return BUILD


@pytest.fixture(scope="session")
def served(built):
    """The address of the output folder."""
    handler = partial(SimpleHTTPRequestHandler, directory=built)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(params=["http", "file"])
def address(request, built, served):
    """The output folder, first through a server and then from disk."""
    return served if request.param == "http" else built.as_uri()


@pytest.fixture(scope="module")  # Playwright holds the event loop, which other tests may need
def chromium():
    with sync_playwright() as playwright:
        yield browser.launch(playwright) or pytest.skip(browser.ADVICE)


@pytest.fixture
def visit(chromium):
    """Opens a page. The test fails if the page logs an error or asks another host for anything."""
    context, faults = chromium.new_context(), []
    context.set_default_timeout(60_000)

    def outside(url):
        return url.startswith("http") and urlsplit(url).hostname != "127.0.0.1"

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def open_page(url, *, width=1280, errors_allowed=False):
        tab = context.new_page()
        tab.set_viewport_size({"width": width, "height": 720})
        if not errors_allowed:
            tab.on("pageerror", faults.append)
            tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
        tab.goto(url)
        tab.evaluate("async () => { await window.MathJax?.startup?.promise }")
        return tab

    context.route(outside, refuse)
    yield open_page
    context.close()
    assert not faults
