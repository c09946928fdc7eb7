# Each target makes its own environment in .venv, so Python 3.11+ and make are all that is needed.
PYTHON ?= python3
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: run test test-hosts lint

run: .venv/installed
	$(BIN)/qviz $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest --numprocesses=2 --dist=worksteal $(ARGS)

# The published site, JupyterLab, Firefox and WebKit. docs/architecture.md lists what they need.
test-hosts: .venv/installed-test .venv/installed-test-hosts
	$(BIN)/pytest tests/hosts $(ARGS)

# Also needs Node.js, for Biome.
lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIOME) ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"qviz needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-%: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/installed
