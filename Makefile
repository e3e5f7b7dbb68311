CONTROLLER_GEN = go tool -modfile=hack/tools/go.mod controller-gen

-include hack/packaging.mk
.DEFAULT_GOAL := build

.PHONY: build test lint generate check-generated

build: ## Build flare and the operator into bin/.
	go build -o bin/ ./cmd/...

test: ## Run every test. Those that need real data or a real cluster skip without them.
	go test ./...

lint:
	go vet ./...
	golangci-lint run ./...

generate: ## Regenerate deep copies, CRDs and RBAC.
	$(CONTROLLER_GEN) object paths=./api/... \
		crd:allowDangerousTypes=true output:crd:dir=config/crd/bases
	$(CONTROLLER_GEN) rbac:roleName=flare-operator paths=./controllers paths=./internal/operator output:rbac:dir=config/rbac

check-generated: generate
	git diff --exit-code
	test -z "$$(git status --porcelain)"
