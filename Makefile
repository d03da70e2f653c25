BIN := .venv/bin
INSTALLED := .venv/.installed
PEER := .venv/peer
REGISTRY := libs/events/src/frontdesk_events/registry.py
DATA ?= ../shared/data
# Test processes. Each starts stacks of its own; 0 runs everything in one process.
JOBS ?= 4
RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c '$(RECENT)' 2>/dev/null && echo $$python && break; done)

.PHONY: up down install test test-brokers test-fhir test-pgbouncer test-install schemas lint train eval bench chaos replay revision lock

up: install
	@$(BIN)/frontdesk up $(ARGS)

down: install
	@$(BIN)/frontdesk down

install: $(INSTALLED)

$(BIN)/python:
	@$(or $(PYTHON),$(error frontdesk needs Python 3.11 or later; name one with PYTHON=...)) -m venv .venv \
		|| { rm -f $@; exit 1; }

$(INSTALLED): pyproject.toml requirements.lock $(REGISTRY) | $(BIN)/python
	@echo "Installing Python packages into .venv."
	@$(BIN)/python -m pip install $(if $(wildcard $@),--quiet) --disable-pip-version-check --use-pep517 \
		--constraint requirements.lock --editable '.[dev]'
	@$(BIN)/python -m compileall -q libs services tools
	@touch $@

test: install
	$(BIN)/pytest --numprocesses $(JOBS) --dist loadfile --no-loadscope-reorder $(ARGS)

test-install: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile tests/install/check_*.py $(ARGS)

schemas: install
	@$(BIN)/python -m frontdesk_cli.contracts schemas

# The adapter suite against a FHIR engine written by others. Needs Node.js 20 or later.
test-fhir: install
	npm install --prefix tests/support/medplum --no-package-lock --no-audit --no-fund --loglevel error
	node --experimental-websocket tests/support/medplum/serve.mjs \
		$(BIN)/pytest tests/e2e/test_adapters.py $(ARGS)

# Needs `pgbouncer`, as from `apt install pgbouncer`.
test-pgbouncer: install
	$(BIN)/pytest tests/servers/check_pgbouncer.py $(ARGS)

test-brokers: install
	$(BIN)/pytest tests/servers/check_brokers.py $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m frontdesk_cli.lint_imports

train: install
	@$(BIN)/frontdesk train $(ARGS)

eval: install
	@$(BIN)/frontdesk eval "$(DATA)" $(ARGS)

# The peer has an environment of its own, so that its libraries load in no service and no test.
$(PEER)/.installed: pyproject.toml requirements.lock | $(INSTALLED)
	@$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(PEER)
	@$(BIN)/uv pip install --quiet --python $(PEER) --constraint requirements.lock \
		--requirements pyproject.toml --extra bench
	@touch $@

bench: install $(PEER)/.installed
	@PYTHONPATH=tools $(BIN)/python -m bench $(ARGS)

chaos: install
	@PYTHONPATH=tools $(BIN)/python -m chaos $(ARGS)

replay: install
	@PYTHONPATH=tools $(BIN)/python -m replay $(ARGS)

# make revision SERVICE=quick-note MESSAGE="Add tags"
revision: install
	@$(BIN)/python -m frontdesk_cli.schema.revision "$(SERVICE)" --message "$$MESSAGE"

# Keeps the versions that still fit; ARGS=--upgrade takes the newest.
lock: install
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock $(ARGS)
