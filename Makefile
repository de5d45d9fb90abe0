GOLANGCI_VERSION := v2.16.0
GOLANGCI_LINT ?= bin/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
NFPM_VERSION := v2.49.1
NFPM ?= bin/nfpm-$(NFPM_VERSION)/nfpm

TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION ?= $(patsubst v%,%,$(shell git describe --tags --exact-match --match 'v*' 2>/dev/null || git log -1 --format=0.0.0-g%h))

# npm writes this file last, so it marks a finished install.
INSTALLED := node_modules/.package-lock.json
TEST_PACKAGES := $(shell find test -name node_modules -prune -o -name package.json -print 2>/dev/null)
NODE_MODULES := $(INSTALLED) $(TEST_PACKAGES:package.json=$(INSTALLED))

# Tests and linters share these flags, and so one compilation. Fewer collections make it quicker.
# openai-go is mostly generated types, which take much longer to compile if they are optimised.
RACE := GOGC=400 GOFLAGS="-race -gcflags=all=-dwarf=false '-gcflags=github.com/openai/...=-N -l -dwarf=false'"
# What is built only to be checked, or to check with, is not optimised.
QUICK := -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w'

.PHONY: build demo test-needs test soak bench eval lint lint-go lint-js cross dist test-dist docs browsers

build:
	CGO_ENABLED=0 go build -o bin/openchrome ./cmd/openchrome

demo: browsers build
	go run ./examples/prices

test-needs: $(NODE_MODULES)
	scripts/install.sh browser headless-shell firefox sshd cc xvfb

test: test-needs
	$(RACE) go test -vet=off -count=1 -p 2 ./...

SOAK_PAGES ?= 1000

soak: browsers
	OPENCHROME_SOAK_FAULTS=2000 go test -count=1 -v ./test/chaos -run 'TestChaos|TestMemoryIsLevel' -timeout 2h
	OPENCHROME_SOAK_PAGES=$(SOAK_PAGES) go test -count=1 -v ./test/workflows -run TestOneInTwentyPagesFails -timeout 2h

# For example: make bench BENCH_FLAGS="-workloads open,click -rounds 3"
bench: browsers build benchmark/peers/$(INSTALLED)
	go build -o bin/benchmark ./benchmark
	bin/benchmark $(BENCH_FLAGS)

# For example: make eval MODELS="quick strong"
eval: browsers
	go run ./benchmark/eval $(MODELS)

lint: cross lint-go lint-js

lint-go: $(filter bin/%,$(GOLANGCI_LINT))
	$(RACE) $(GOLANGCI_LINT) run

lint-js: $(NODE_MODULES)
	node_modules/.bin/eslint --max-warnings 0
	node_modules/.bin/tsc -p scripts/tsconfig/engine.json
	node_modules/.bin/tsc -p scripts/tsconfig/browser.json
	node_modules/.bin/tsc -p scripts/tsconfig/node.json

# The tests build this machine's target, and lint-go runs vet on it among its linters.
cross: $(addprefix cross/,$(filter-out $(shell go env GOHOSTOS)/$(shell go env GOHOSTARCH),$(TARGETS)))

# The packages that link openai-go would double the time, and have no code for any one system. `make dist` builds them for all.
cross/%: GO = CGO_ENABLED=0 GOOS=$(*D) GOARCH=$(*F) GOGC=400 go
cross/%:
	$(GO) vet $(QUICK) $$($(GO) list ./... | grep -v -e /cmd/ -e /llm/openai -e /benchmark/eval)

dist: $(filter bin/%,$(NFPM))
	scripts/install.sh node zip
	VERSION="$(VERSION)" TARGETS="$(TARGETS)" NFPM="$(NFPM)" packaging/dist.sh

test-dist: browsers dist
	OPENCHROME_DIST_VERSION="$(VERSION)" go test -count=1 -v ./test/install -run TestDist

docs:
	go generate ./...

browsers:
	scripts/install.sh browser headless-shell

bin/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" CGO_ENABLED=0 GOGC=400 go install $(QUICK) github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

bin/nfpm-%/nfpm:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$*

$(NODE_MODULES) benchmark/peers/$(INSTALLED): %$(INSTALLED): %package-lock.json
	scripts/install.sh node
	cd ./$* && npm ci --ignore-scripts
