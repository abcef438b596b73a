"""Chromium, for printing the PDF and for the tests."""

import shutil
from pathlib import Path

from playwright.sync_api import Browser, Playwright

ADVICE = (
    "Chromium was not found. Install it with your package manager (Debian: apt-get install "
    "chromium), or with: python -m playwright install chromium"
)
NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"]


def launch(playwright: Playwright) -> Browser | None:
    """Start the Chromium on the PATH, or else Playwright's own; None if there is neither."""
    for path in [*map(shutil.which, NAMES), playwright.chromium.executable_path]:
        if path and Path(path).exists():
            return playwright.chromium.launch(executable_path=path)
    return None
