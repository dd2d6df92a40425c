BIN := .venv/bin
PORT ?= 8000
NPM := npm --prefix frontend run --silent

# Every test, the browser's included, builds each simulator and netlist once, here.
TEST_CACHE := IBEX_DSE_CACHE_DIR="$${IBEX_DSE_CACHE_DIR:-$$PWD/.cache/steps}"
C_SOURCES = $$(find firmware hw tests -name '*.[ch]' -o -name '*.cpp' -o -name '*.hpp')

# Tests start hundreds of Python processes, and each would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup setup-test test quick lint types format bench wheel
.NOTPARALLEL:

run: setup
	@exec $(BIN)/ibex-dse serve --port $(PORT)

setup:
	@scripts/setup

setup-test:
	@scripts/setup --test

# The checks and the dashboard's unit tests take a core each.
test: setup-test
	$(MAKE) lint types & checks=$$!; $(NPM) test; units=$$?; wait $$checks && exit $$units
	$(TEST_CACHE) $(BIN)/pytest --numprocesses auto --dist loadfile --durations 10
	$(TEST_CACHE) $(NPM) e2e

quick: setup
	$(BIN)/ruff check .
	$(NPM) test -- --exclude '**/*.latex.test.ts'
	$(BIN)/pytest -q -m "not slow"

lint: setup-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	clang-format --dry-run --Werror $(C_SOURCES)
	$(NPM) lint

types: setup
	$(BIN)/mypy
	$(NPM) typecheck

format: setup-test
	$(BIN)/ruff format .
	clang-format -i $(C_SOURCES)

# Each prints ratios measured within its own run, and wants an idle machine.
bench: setup-test
	for name in rtl_speed energy_speed glitch_speed whole_study large_study lab_workers point_cost search_quality suggest_speed; do \
	  echo "== $$name"; $(BIN)/python -m benchmarks.$$name || exit; \
	done
	$(TEST_CACHE) $(NPM) bench

wheel: setup
	$(BIN)/python -m build --wheel --no-isolation
