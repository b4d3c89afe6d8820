# `make demo` and `make test` build .venv on first use.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
OUTPUT ?= results
SITE ?= site

# make would expand a "$" in a path, and the shell would read its quotes, so paths travel as environment variables.
export DEMO_INPUT := $(value INPUT)
export DEMO_OUTPUT := $(value OUTPUT)
unexport INPUT OUTPUT

.PHONY: demo test lint site setup

demo: setup
ifeq ($(DEMO_INPUT),)
	$(BIN)/spacy-power analyze examples/articles.csv -o "$$DEMO_OUTPUT" --groups examples/groups.yml --by outlet
else
	$(BIN)/spacy-power analyze "$$DEMO_INPUT" -o "$$DEMO_OUTPUT"
endif

test: setup
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

site: setup
	$(BIN)/mkdocs build --strict --site-dir "$(SITE)"

setup: $(VENV)/ready

$(VENV)/ready: setup.cfg constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[dev]"
	.ci/install-parser $(BIN)/python
	touch $@
