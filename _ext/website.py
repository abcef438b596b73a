"""The Sphinx extension behind the site."""

import os
from typing import Any


def drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Thebe is unused, and its inline script throws an error on every page."""
    scripts = context.get("script_files", [])
    scripts[:] = [script for script in scripts if "thebe" not in str(vars(script)).lower()]


def setup(app: Any) -> dict[str, bool]:
    os.environ["CORRLIB_STATIC"] = "1"  # the kernels inherit it
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}
