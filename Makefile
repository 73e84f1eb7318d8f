PYTHON ?= python3
BIN := .venv/bin
UV_VERSION := 0.13.15
UV := .venv/uv-$(UV_VERSION)
INSTALL := $(BIN)/uv pip install --system-certs --compile-bytecode --python $(BIN)/python
LOWEST := $(BIN)/uv pip install --system-certs --compile-bytecode --python .venv/lowest
FOR_TESTS := train,baselines,ray,dev
WORKERS ?= 2
# Each worker has a core to itself, so a library's threads would only wait for one another.
# The tests start many commands, each of which would compile the source again if it could keep no bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest -n $(WORKERS)
TESTS ?= --ignore tests/browser
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)

# PyPI's PyTorch for Linux brings 4 GB of CUDA. PyTorch's own index has a build for each GPU, and a small one for none.
install_for_this_machine = $(INSTALL) --torch-backend auto $(1) || { \
	echo "Trying again without PyTorch's own index. On Linux that brings CUDA too."; $(INSTALL) $(1); }

.PHONY: demo test quick lowest lint wheel-check chromium nginx

demo: .venv/for-demo
	$(BIN)/whytree demo

test: .venv/for-tests chromium nginx
	$(PYTEST)

quick: .venv/for-tests
	$(PYTEST) -m "not slow"

# The lowest version of each package that pyproject.toml declares, in an environment of its own.
lowest: $(UV)
	$(BIN)/uv venv --clear --python $(BIN)/python .venv/lowest
	$(LOWEST) --resolution lowest-direct -e '.[train,baselines]'
	$(LOWEST) pytest pytest-xdist hypothesis implicit ipykernel nbclient
	.venv/lowest/bin/pytest $(TESTS)

lint: .venv/for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: $(UV)
	rm -rf dist
	$(BIN)/uv build --system-certs --wheel
	$(BIN)/uv run --system-certs --isolated --no-project --with ./client python -c 'import whytree_client'
	.ci/try-install file://$$(ls $(CURDIR)/dist/whytree-*.whl)

# Debian's build where apt offers one, and else Playwright's own. The whole browser takes thrice the CPU.
chromium: .venv/for-tests
	@test -n "$$WHYTREE_CHROMIUM" || command -v chromium-headless-shell >/dev/null || \
	if grep -qsx ID=debian /etc/os-release; \
	then $(AS_ROOT) apt-get update -q && $(AS_ROOT) apt-get install -qy chromium-headless-shell; \
	else $(BIN)/playwright install --with-deps --only-shell chromium; fi

# Debian's package is only unpacked, since installing it would start a web server.
nginx: $(UV)
	@PATH="$$PATH:$(BIN):/usr/sbin"; command -v nginx >/dev/null || \
	if grep -qsx ID=debian /etc/os-release; \
	then $(AS_ROOT) apt-get update -q && cd .venv && apt-get download -q nginx && \
		dpkg-deb --fsys-tarfile nginx_*.deb | tar -x -C bin --strip-components 3 ./usr/sbin/nginx && rm nginx_*.deb; \
	else echo "The tests need nginx. Install it with your system's package manager." >&2; exit 1; fi

$(UV):
	@$(PYTHON) .ci/check-python
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==$(UV_VERSION)
	touch $@

.venv/for-demo: pyproject.toml | $(UV)
	$(call install_for_this_machine,-e '.[train]')
	touch $@

.venv/for-tests: pyproject.toml | $(UV)
	$(call install_for_this_machine,-e '.[$(FOR_TESTS)]')
	touch $@
