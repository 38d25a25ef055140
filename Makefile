PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4

.PHONY: test demo lint test-system test-agents bench generate

test: $(READY)
	$(PYTEST)

demo: $(READY)
	$(BIN)/python -m scripts.demo

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy hubbound scripts artifacts/*/*.py
	$(BIN)/lint-imports
	shellcheck .ci/run hubbound/runtime/run scripts/*.sh artifacts/*/*.sh

test-system: $(READY)
	scripts/fetch-tools.sh pythons
	$(PYTEST) -m system

test-agents: $(READY)
	scripts/fetch-tools.sh agents
	$(PYTEST) -m agents

bench: $(READY)
	scripts/fetch-tools.sh peers
	$(BIN)/python -m scripts.bench

generate: $(READY)
	$(BIN)/python -m scripts.generate

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,oci]'
	touch $@
