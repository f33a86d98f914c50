BENCHMARK ?= data
SITE ?= site
PYTHON ?= python3
BIN := .venv/bin
# Tests start many processes. Where bytecode is turned off, each would compile the source again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 2
PRETTIER := npx --yes prettier@3.6.2 --print-width 120

.PHONY: site serve test test-slow lint bench clean

site: .venv/.installed
	$(BIN)/worldatlas build "$(BENCHMARK)" --out "$(SITE)" $(ARGS)

serve: .venv/.installed
	$(BIN)/worldatlas serve "$(BENCHMARK)" --out "$(SITE)" $(ARGS)

test: .venv/.installed-dev
	$(PYTEST) --dist worksteal -m "not slow" $(ARGS)

test-slow: .venv/.installed-dev
	$(PYTEST) -m slow $(ARGS)

# mypy does not know the package-dir mapping, so it reads a tree of links laid out as the package is installed.
lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(PRETTIER) --check "site_builder/static/*.{js,css}" "site_builder/study/page/assets/*"
	$(BIN)/djlint --check site_builder/templates
	rm -rf build/typing && mkdir -p build/typing/worldatlas
	ln -s $(foreach path,$(wildcard worldatlas/*.py worldatlas/*.pyi) metrics site_builder,"$(CURDIR)/$(path)") build/typing/worldatlas
	cd build/typing && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p worldatlas

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Only what the demo generates.
clean:
	rm -rf site $(addprefix data/,.cache evidence inputs outputs previews references site)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@
