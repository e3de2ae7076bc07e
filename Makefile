# Needs Go and npm. Everything else is installed on first use.

GOLANGCI_LINT_VERSION := v2.15.0
FUZZTIME ?= 30s

GOLANGCI_LINT := .cache/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
# Each folder has its own packages, because a project can hold only one "vue" and one "vite".
PACKAGE_FOLDERS := $(filter-out testdata/conform testdata/demo%,$(patsubst %/package-lock.json,%,$(wildcard testdata/package-lock.json testdata/*/package-lock.json)))
PACKAGES := $(PACKAGE_FOLDERS:%=%/node_modules/.package-lock.json)
PEERS := $(patsubst %,%/node_modules/.package-lock.json,testdata/conform testdata/conform/vue3)
NPM_BIN := testdata/node_modules/.bin

.PHONY: help build demo deps chromium test lint lint-go lint-js lint-types cross fuzz golden peers conform bench clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the command as bin/bundle
	go build -o bin/ ./cmd/bundle

demo: build $(PACKAGES) ## Build the Vue 3 app in testdata/vue3/demo, and its Vue 2 twin in testdata/demo
	cd testdata/vue3/demo && ../../../bin/bundle
	cd testdata/demo && ../../bin/bundle --log-level=warning
	@echo 'Any web server can serve testdata/vue3/demo/dist. Or, with hot reload: cd testdata/vue3/demo && ../../../bin/bundle serve'

deps: $(PACKAGES) chromium ## Install the npm packages and the browser that the tests need

chromium:
	@sh .ci/install-chromium

%/node_modules/.package-lock.json: %/package.json %/package-lock.json
	cd $* && npm install --no-save --legacy-peer-deps --ignore-scripts --no-audit --no-fund
	@touch $@

# Go's test cache cannot see what Node, Chromium or a built command read, hence -count=1.
test: deps ## Run every test, with the race detector
	go test -race -count=1 -timeout=30m -tags integration ./...

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

lint: lint-go lint-js lint-types ## Check the formatting, lint Go and JavaScript, and check JavaScript's types

lint-go: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run --allow-parallel-runners ./... ./testdata/conform/drivers/... ./plugin/testdata/drivers/...
	test -z "$$(gofmt -l docs)"

lint-js: $(PACKAGES)
	$(NPM_BIN)/oxlint --deny-warnings

lint-types: $(PACKAGES)
	$(NPM_BIN)/tsc --project .ci/tsconfig.json
	$(NPM_BIN)/tsc --project .ci/tsconfig.vue3.json

cross: ## Check that everything builds for Windows and macOS
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build ./...
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build ./...

fuzz: ## Run each fuzz target for FUZZTIME
	@set -e; for package in $$(go list ./...); do \
	  listed=$$(go test -list '^Fuzz' $$package); \
	  for target in $$(echo "$$listed" | grep '^Fuzz'); do \
	    echo "$$package $$target"; \
	    go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
	  done; \
	done

golden: $(PACKAGES) ## Regenerate the compilers' golden files from Vue's own
	node testdata/golden.js
	node testdata/conform/templates3/golden.js production
	node testdata/conform/templates3/golden.js development

peers: $(PEERS) ## Install the bundlers that conform and bench compare with

# Each runs all of its scripts, and fails at the end if any did. testdata/conform/README.md describes them.
run-each = @failed=0; for script in $(1); do echo "== $$script"; node testdata/conform/$$script || failed=1; done; exit $$failed

conform: peers deps ## Compare output with Vue's own tools, on real components from npm
	$(call run-each,templates.js components.js cases.js preprocessors.js projects.js templates3.js 'templates3.js --development' vue3/components.js)

bench: peers chromium ## Time builds and edits beside the other bundlers
	$(call run-each,templates.js script-setup.js 'race.js --sourcemap --runs=5' 'race.js --copies=10 --peers=' 'race.js --styles=scss' hot.js 'hot.js --vue=3' vue3/compile.js 'race.js --vue=3 --sourcemap --runs=5' features.js)

clean: ## Remove what was built and installed
	rm -rf bin .cache testdata/demo/dist testdata/vue3/demo/dist testdata/node_modules testdata/*/node_modules testdata/conform/vue3/node_modules testdata/conform/.cache
