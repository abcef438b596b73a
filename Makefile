# Each target first installs what it needs into .venv. All outputs go under _build/.
PYTHON ?= python3
RUN := .venv/bin/python -m

.PHONY: book slides pdf notebooks lab test

book slides: .venv/book.installed
	$(RUN) _ext $@

pdf notebooks lab: %: .venv/%.installed
	$(RUN) _ext $@

test: .venv/test.installed
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) pytest

.venv/%.installed: pyproject.toml | .venv/bin/pip
	$(RUN) pip install --quiet "pip>=25.1"
	$(RUN) pip install --editable ".[plot,fetch]" --group $*
	touch $@

.venv/bin/pip:
	$(PYTHON) -m venv .venv
