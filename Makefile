EXE := $(shell go env GOEXE)
CLI := build/bin/patchbay$(EXE)
DESKTOP := build/bin/patchbay-desktop$(EXE)
VERSION := $(shell build/version.sh)
STAMP := -s -w -X patchbay/backend/platform.version=$(VERSION)
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= build/bin/tools/$(GOLANGCI_LINT_VERSION)/golangci-lint$(EXE)
PEERS := build/bin/tools/.peers
INTEROP := build/bin/.interop
VENV := $(INTEROP)/python
REAL := build/bin/.real-model
LANGUAGES := $(or $(ONLY),python typescript go rust java)

ifeq ($(shell go env GOOS),darwin)
# Wails needs this framework, and leaves linking it to its own build command.
DESKTOP_LDFLAGS := -extldflags "-framework UniformTypeIdentifiers"
else ifeq ($(shell go env GOOS),windows)
DESKTOP_LDFLAGS := -H windowsgui
endif

.PHONY: run build cli page desktop install uninstall package test conformance model-sdks interop real-model bench bench-smoke pictures lint lint-python bindings linter
.NOTPARALLEL:

# Install what is missing, build, and open the window.
run: build
	$(DESKTOP)

build: cli page desktop

# The command line alone: static, and needs only Go.
cli:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(STAMP)' -o $(CLI) ./backend/cmd/patchbay

page:
	build/setup.sh window
	cd frontend && npm run build

# The window's program, around the page as it was last built.
desktop:
	go build -trimpath -tags desktop,production,webkit2_41 -ldflags '$(STAMP) $(DESKTOP_LDFLAGS)' -o $(DESKTOP) .

install: build
	DESTDIR="$(DESTDIR)" build/install.sh install "$(PREFIX)"

uninstall:
	DESTDIR="$(DESTDIR)" build/install.sh uninstall "$(PREFIX)"

# What a release holds, in build/dist. ONLY names parts.
package: build
	VERSION='$(VERSION)' STAMP='$(STAMP)' build/package.sh $(ONLY)

# The race detector leaves these alone. SQLite works in memory that it cannot see. The others only
# compute on memory of their own, and every process that a test starts would pay for watching them.
# SQLite's driver is instrumented: the linker may take its copy of sync.Map, and a plain one hides synchronisation.
UNWATCHED := modernc.org/... github.com/santhosh-tekuri/jsonschema/... golang.org/x/crypto/argon2 regexp/...

# Without GORACE, the tests of each package sleep for a second as they exit.
test:
	build/setup.sh test
	GORACE=atexit_sleep_ms=0 go test -race $(UNWATCHED:%=-gcflags=%=-race=false) -gcflags='modernc.org/sqlite=' ./...
	cd frontend && npx vitest run
	cd frontend && npx playwright test

# The official suite, through the shipping core.
conformance:
	build/setup.sh frontend
	build/with-node.sh 22 go test -tags conformance -count=1 -v ./backend/cmd/conformance

# The adapters for models beside their vendors' SDKs, which take too long to compile for every run.
# The module has its own go.mod, which must keep up with ours.
model-sdks: linter
	cd backend/model/sdkcheck && go mod tidy && go test -count=1 . && "$(abspath $(GOLANGCI_LINT))" run

# Servers on each SDK, through the shipping core. ONLY names languages.
interop: $(LANGUAGES:%=$(INTEROP)/%/installed)
	go test -tags interop -count=1 -v ./interop -languages '$(LANGUAGES)'

$(VENV)/installed: interop/python/requirements.txt
	build/setup.sh python
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --constraint $< uv
	$(@D)/bin/uv pip sync --quiet --python $(@D) $<
	touch $@

$(INTEROP)/typescript/installed: $(addprefix interop/typescript/,package.json package-lock.json server.mjs)
	mkdir -p $(@D)
	cp $^ $(@D)
	npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund
	touch $@

$(INTEROP)/go/installed: interop/go/main.go go.mod
	go build -o $(@D)/server ./interop/go
	touch $@

$(INTEROP)/rust/installed: $(addprefix interop/rust/,Cargo.toml src/main.rs)
	build/setup.sh rust
	cargo build --quiet --manifest-path $< --target-dir $(@D)
	touch $@

$(INTEROP)/java/installed: interop/java/pom.xml $(wildcard interop/java/*.java)
	build/setup.sh java
	rm -rf $(@D)
	mvn --quiet --batch-mode --file $< org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory="$(CURDIR)/$(@D)"
	javac --release 17 -classpath '$(@D)/*' -d $(@D) interop/java/*.java
	touch $@

# The command line against a real model, which needs llama.cpp's llama-server on PATH. GGUF names
# a model's file, and CHAT_TEMPLATE one to use in place of its own. By default a small model is made.
ifndef GGUF
GGUF := $(REAL)/smollm2-135m.gguf
CHAT_TEMPLATE := interop/realmodel/tools.jinja
endif
real-model: llama-server cli $(GGUF)
	GGUF='$(abspath $(GGUF))' CHAT_TEMPLATE='$(abspath $(CHAT_TEMPLATE))' go test -tags realmodel -count=1 -timeout 30m -v ./interop/realmodel

.PHONY: llama-server
llama-server:
	@command -v $@ >/dev/null || { echo "llama-server is not on PATH: install llama.cpp" >&2; exit 1; }

$(REAL)/smollm2-135m.gguf: interop/realmodel/convert.py $(REAL)/python/installed
	$(REAL)/python/bin/ty check --error-on-warning --python $(REAL)/python $<
	$(REAL)/python/bin/python $< $@

$(REAL)/python/installed: interop/realmodel/requirements.txt
	build/setup.sh python
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

# Patchbay beside the MCP Inspector and mcporter, all on one Node, and beside pytest. ONLY names scenarios.
bench: $(PEERS)/installed $(VENV)/installed
	build/setup.sh test
	cd frontend && ../build/with-node.sh 24 node --import tsx e2e/bench/main.ts $(ONLY)

# Only that the benchmark still runs, without the peers, on what `make test` has built.
bench-smoke:
	cd frontend && E2E_BUILD=none node --import tsx e2e/bench/main.ts --smoke

# The manual's pictures, from the production window.
pictures:
	build/setup.sh test
	cd frontend && E2E_BUILD=$${E2E_BUILD:-dist,cli,window} node --import tsx e2e/pictures.ts

$(PEERS)/installed: build/bench-peers/package.json build/bench-peers/package-lock.json
	mkdir -p $(@D)
	cp $^ $(@D)
	build/with-node.sh 24 npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund
	touch $@

lint: linter
	build/setup.sh frontend
	$(GOLANGCI_LINT) run
	cd frontend && npx biome ci .
	cd frontend && npx biome ci --config-path=. ../interop/typescript/server.mjs ../examples/*/*.mjs ../backend/fuzzrun/testdata/*/*.mjs
	cd frontend && npx tsc --noEmit

# Apart from lint, which needs only Go and Node.
lint-python: $(VENV)/installed
	$(VENV)/bin/ruff check --no-cache interop/python interop/realmodel
	$(VENV)/bin/ruff format --no-cache --diff interop/python interop/realmodel
	$(VENV)/bin/ty check --error-on-warning --python $(VENV) --project interop/python

# Regenerate frontend/wailsjs after a change to backend/bridge.
bindings:
	CGO_ENABLED=0 tsoutputtype=interfaces go run -tags bindings .

linter: $(GOLANGCI_LINT)

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
