CHART = charts/flare-operator
DIST ?= dist
# The default is the tag that the chart asks for.
VERSION ?= $(shell sed -n 's/^appVersion: "\(.*\)"/\1/p' $(CHART)/Chart.yaml)
PLATFORMS ?= linux/amd64 linux/arm64
RELEASE_PLATFORMS ?= $(PLATFORMS) darwin/amd64 darwin/arm64
# HOST/PATH to push the image to, with the credentials of `docker login` or `podman login`.
PUSH ?=
# The image has no C library. Tests replace this with `go build`, to share the cache of an ordinary build.
GO_BUILD ?= CGO_ENABLED=0 go build -trimpath

# $(call build-for,PLATFORMS,PACKAGES)
build-for = set -e; for platform in $(1); do \
	GOOS=$${platform%/*} GOARCH=$${platform\#*/} $(GO_BUILD) -o "$(DIST)/build/$$platform/" \
	-ldflags '-s -w -X github.com/flare-operator/flare-operator/internal/kube/operator.Version=$(VERSION)' $(2); done
PACK = go -C hack/release run . -version '$(VERSION)' -dir '$(abspath $(DIST))' -license '$(abspath LICENSE)'

.PHONY: generate-packaging image release verify-release test-packaging test-flux

generate-packaging: ## Copy the CRDs and RBAC into the chart.
	rm -rf $(CHART)/generated
	mkdir -p $(CHART)/generated/crds
	cp config/crd/bases/*.yaml $(CHART)/generated/crds/
	cp config/rbac/role.yaml config/rbac/users.yaml $(CHART)/generated/

image: ## Build the image and its SBOMs into dist/, without Docker. PUSH=HOST/PATH also pushes it.
	$(call build-for,$(PLATFORMS),./cmd/operator ./cmd/flare)
	$(PACK) -platforms '$(PLATFORMS)' -push '$(PUSH)' image

release: ## Build the flare and kubectl-flare archives and their checksums into dist/.
	$(call build-for,$(RELEASE_PLATFORMS),./cmd/flare)
	$(PACK) -platforms '$(RELEASE_PLATFORMS)' archives

verify-release: RELEASE_PLATFORMS = $(shell go env GOOS)/$(shell go env GOARCH)
verify-release: release ## Run flare demo from this machine's archive, and from go install in a clone of HEAD.
	hack/release/verify.sh '$(abspath $(DIST))' '$(VERSION)'

test-packaging: ## Test the tool that packs images and archives, which is a module of its own.
	go -C hack/release test ./...

test-flux: ## Let Flux's own controllers apply examples/gitops. Their first build takes minutes.
	go -C hack/flux build -gcflags='all=-N -l -dwarf=false' -o ../../bin/flux/ tool
	KUBEBUILDER_ASSETS=$$(hack/install-tools.sh) FLUX_CONTROLLERS='$(abspath bin/flux)' \
		go test ./test/install -run '^TestFlux' -count=1 -v
