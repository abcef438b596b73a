"""The notebooks in a real JupyterLab, on loopback."""

import json
import os
import subprocess
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from _ext import chapters, execution, lab, source

SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # draw cells that are out of sight
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
SLOW_EXPLORER = """
import time
from matplotlib.figure import Figure
from corrlib.display import explore
def draw(width):
    time.sleep(1)
    print(width, file=open("drawn.txt", "a"), flush=True)
    return Figure(figsize=(width, 10), dpi=1)
explore(draw, width=range(1, 101), start={"width": 1})
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def jupyterlab(chromium, folder, tmp_path_factory):
    """The details of a server started as `make lab` starts it, but with settings of its own."""
    home = tmp_path_factory.mktemp("jupyter")
    for name, values in SETTINGS.items():
        file = home / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    command = [
        *lab.prepare(folder),
        "--no-browser",
        "--ip=127.0.0.1",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",  # the default one calls another host
    ]
    own = dict.fromkeys(
        ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"], str(home)
    )
    variables = os.environ | execution.ONE_THREAD | own | {"CORRLIB_DATA": ""}
    with subprocess.Popen(command, env=variables) as server:
        while server.poll() is None and not any(home.glob("jpserver-*-open.html")):
            time.sleep(0.2)
        yield json.loads(next(home.glob("jpserver-*.json")).read_text())
        server.terminate()


@pytest.fixture
def run_all(visit, jupyterlab):
    """Opens a notebook, runs every cell, and afterwards shuts its kernel down."""
    tabs = []

    def run(path):
        url = f"{jupyterlab['url']}lab/tree/{path}?reset&token={jupyterlab['token']}"
        tabs.append(tab := visit(url, errors_allowed=True))  # JupyterLab logs errors of its own
        tab.wait_for_function(f"{SESSION}?.session?.kernel?.status == 'idle'")
        tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        return tab

    yield run
    for tab in tabs:
        tab.evaluate(f"{SESSION}.shutdown()")


def test_instructor_notebook_runs_and_its_explorers_are_live(run_all, chapter):
    tab = run_all(f"instructor/{chapter}.ipynb")
    assert tab.locator("[data-mime-type$='jupyter.stderr']").all_text_contents() == []
    checks = source(chapter).read_text("utf-8").count("[check")
    assert tab.locator(".jp-OutputArea-output", has_text="Correct.").count() >= checks > 0

    # After the whole notebook has run, to catch a later cell that breaks an earlier explorer.
    explorers = tab.locator(".widget-vbox:has(.widget-slider)")
    expect(explorers.nth(1)).to_be_attached(timeout=60_000)
    for explorer in explorers.all():
        picture, handle = explorer.locator("img"), explorer.locator(".noUi-handle").first
        before = picture.get_attribute("src")
        handle.press("PageDown" if float(handle.get_attribute("aria-valuenow")) else "PageUp")
        expect(picture).not_to_have_attribute("src", before, timeout=60_000)
        expect(picture).not_to_have_js_property("naturalWidth", 0)


def test_dragging_leaves_no_backlog_of_redraws(run_all, folder):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = new_notebook(cells=[new_code_cell(SLOW_EXPLORER)], metadata=kernel)
    nbformat.write(notebook, folder / "slow.ipynb")
    tab = run_all("slow.ipynb")
    tab.locator(".noUi-handle").hover()
    track = tab.locator(".noUi-base").bounding_box()
    tab.mouse.down()
    tab.mouse.move(track["x"] + track["width"] + 10, track["y"], steps=50)
    tab.mouse.up()
    expect(tab.locator(".widget-image")).to_have_js_property("naturalWidth", 100, timeout=60_000)
    assert 2 < len((folder / "drawn.txt").read_text().split()) < 25


def test_a_readers_work_is_kept(tmp_path):
    lab.prepare(tmp_path)
    work = tmp_path / "student" / f"{chapters()[1]}.ipynb"
    work.write_text("my answers")
    lab.prepare(tmp_path)
    assert work.read_text() == "my answers"
