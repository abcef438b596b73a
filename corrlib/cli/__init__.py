"""The ``corrlib`` command: arguments in, files out."""

import logging
import sys
from collections.abc import Sequence
from importlib import import_module

from .arguments import parse


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    options = parse(sys.argv[1:] if argv is None else argv)
    module, function = options.pop("run").split(".")
    logging.getLogger("tifffile").disabled = True  # its complaints come back as our errors
    try:
        # Imported here, so that a command loads only what it uses and --help loads nothing.
        getattr(import_module(f".{module}", __name__), function)(**options)
    except (ValueError, OSError, KeyboardInterrupt) as error:
        interrupted = isinstance(error, KeyboardInterrupt)
        parts = ["interrupted" if interrupted else str(error), *getattr(error, "__notes__", [])]
        print("corrlib:", *"; ".join(p.rstrip(".") for p in parts).splitlines(), file=sys.stderr)
        return 130 if interrupted else 1
    return 0
