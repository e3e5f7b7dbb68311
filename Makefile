CONTROLLER_GEN = go tool -modfile=hack/tools/go.mod controller-gen
# Real solar data, the manifests that go with it, and recorded replies. They are not in the repository.
FLARE_SHARED_DIR ?= ../shared
DATA = $(FLARE_SHARED_DIR)/data
PEERS ?= bin/peers
PYTHON = env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(PEERS)/sklearn/bin/python
WITH_TOOLS = KUBEBUILDER_ASSETS=$$(hack/install-tools.sh)
BENCH = go test -run '^$$' -timeout 30m

.PHONY: build test test-race test-race-controllers test-faults test-pandas lint generate check-generated peers bench-classifiers bench-data bench-outlook bench-commands bench-serve bench-scale

build: ## Build flare and the operator into bin/.
	go build -o bin/ ./cmd/...

test: ## Run every test. Those that need real data or a real cluster skip without them.
	go test ./...

# The detector makes training ten times slower, and distorts the tests that count allocations.
test-race: ## Run the race detector over the code that shares state between goroutines.
	CGO_ENABLED=1 go test -race -skip 'TestLimit|ThatLies' ./internal/task ./internal/task/parallel ./internal/source/upstream \
		./internal/source/files ./internal/forecast/ledger

test-race-controllers: ## The same for the controllers. Building Kubernetes once more takes too long for CI.
	CGO_ENABLED=1 go test -race ./controllers -run 'ShareTheirRequests|AcrossARestart|AnyOrder|Refresh|Outage|Stalls|FlareBetweenSlots'

test-faults: ## Run 200 seeded faults against a real API server and S3.
	$(WITH_TOOLS) go test ./test/faults -run '^TestFaults$$' -v -timeout 30m -seed 1 -faults 200

test-pandas: peers ## Check that pandas reads an exported ledger, and that the example in Python works.
	PATH=$(abspath $(PEERS))/sklearn/bin:$$PATH go test -tags pandas -count=1 ./internal/forecast/export
	PATH=$(abspath $(PEERS))/sklearn/bin:$$PATH go test -tags pandas -count=1 ./test/e2e -run FromPython

# The linter caches findings with their paths, so a cache that two checkouts share reports the other's files.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
lint:
	go vet -tags pandas ./...
	golangci-lint run ./...
	cd hack/avo && golangci-lint run ./...

generate: ## Regenerate deep copies, CRDs and RBAC, and their copies in the chart.
	$(CONTROLLER_GEN) object paths=./api/... crd:allowDangerousTypes=true output:crd:dir=config/crd/bases
	$(CONTROLLER_GEN) rbac:roleName=flare-operator paths=./controllers paths=./internal/kube/operator output:rbac:dir=config/rbac
	$(MAKE) generate-packaging

check-generated: generate
	go generate ./internal/model/learn/...
	git diff --exit-code
	test -z "$$(git status --porcelain)"

peers:
	hack/peers/install.sh $(PEERS)

bench-classifiers: peers ## Time the classifiers beside scikit-learn and Intel's extension.
	go run ./hack/peers/classifiers -peers $(PEERS) -data $(DATA) $(ARGS)

bench-data: peers ## Time dataset builds beside pandas, and magnetograms beside astropy.
	$(BENCH) ./internal/dataset -bench BuildArchive -benchtime 5x
	$(PYTHON) hack/peers/dataset.py $(DATA)
	$(BENCH) ./internal/source/files -bench Scale -benchtime 1x
	$(BENCH) ./internal/source/magnetogram -bench Features
	$(PYTHON) hack/peers/magnetogram.py $(DATA)/sharp-fits

bench-outlook: peers ## Time training and a five-year hourly backtest beside the reference in Python.
	$(BENCH) ./test/e2e -bench LocalCommands/outlook -benchtime 3x
	bash -c 'time $(PYTHON) $(FLARE_SHARED_DIR)/baselines/outlook.py $(DATA)'

bench-commands: ## Time each command of flare, start-up included.
	$(BENCH) ./test/e2e -bench . -skip Serve -benchtime 3x

bench-serve: ## Count the JSON requests that flare serve answers in a second.
	$(BENCH) ./test/e2e -bench Serve -benchtime 200000x

bench-scale: ## Time 5,000 forecasts beside 5,000 CronJobs, and a flare between their slots.
	$(WITH_TOOLS) $(BENCH) ./test/scale -bench . -benchtime 1x

include hack/packaging.mk
