CHART = charts/flare-operator
DIST ?= dist
# The default is the tag that the chart asks for.
VERSION ?= $(shell sed -n 's/^appVersion: "\(.*\)"/\1/p' $(CHART)/Chart.yaml)
PLATFORMS ?= linux/amd64 linux/arm64
RELEASE_PLATFORMS ?= $(PLATFORMS) darwin/amd64 darwin/arm64
# HOST/PATH to push the image to, with the credentials of `docker login` or `podman login`.
PUSH ?=
# It gives the image its root certificates and time zones.
BASE_IMAGE ?= gcr.io/distroless/static-debian12:nonroot
# For the archives. Tests replace this with `go build`, to share the cache of an ordinary build.
GO_BUILD ?= CGO_ENABLED=0 go build -trimpath

.PHONY: generate-packaging image release verify-release test-packaging test-flux

generate-packaging: ## Copy the CRDs and RBAC into the chart.
	rm -rf $(CHART)/generated
	mkdir -p $(CHART)/generated/crds
	cp config/crd/bases/*.yaml $(CHART)/generated/crds/
	cp config/rbac/role.yaml config/rbac/users.yaml $(CHART)/generated/

image: ## Build the image and its SBOMs into dist/ with ko, without Docker. PUSH=HOST/PATH also pushes it.
	BASE_IMAGE='$(BASE_IMAGE)' DIST='$(DIST)' PLATFORMS='$(strip $(PLATFORMS))' PUSH='$(PUSH)' VERSION='$(VERSION)' hack/image.sh

release: ## Build the flare and kubectl-flare archives and their checksums into dist/.
	set -e; for platform in $(RELEASE_PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/} dir="$(DIST)/build/$$platform"; \
		GOOS=$$os GOARCH=$$arch $(GO_BUILD) -o "$$dir/flare" \
			-ldflags '-s -w -X github.com/flare-operator/flare-operator/internal/kube/operator.Version=$(VERSION)' ./cmd/flare; \
		cp "$$dir/flare" "$$dir/kubectl-flare"; cp LICENSE "$$dir"; \
		for name in flare kubectl-flare; do \
			tar -czf "$(DIST)/$${name}_$(VERSION)_$${os}_$$arch.tar.gz" --owner=0 --group=0 -C "$$dir" $$name LICENSE; \
		done; \
	done
	cd '$(DIST)' && sha256sum *flare_$(VERSION)_*.tar.gz > checksums.txt

verify-release: RELEASE_PLATFORMS = $(shell go env GOOS)/$(shell go env GOARCH)
verify-release: release ## Run flare demo from this machine's archive, and from go install in a clone of HEAD.
	hack/verify-release.sh '$(abspath $(DIST))' '$(VERSION)'

test-packaging: ## Test the image and the archives alone.
	KUBEBUILDER_ASSETS=$$(hack/install-tools.sh) go test ./test/install -run '^Test(Image|Archives)'

test-flux: ## Let Flux's own controllers apply examples/gitops. Their first build takes minutes.
	go -C hack/flux build -gcflags='all=-N -l -dwarf=false' -o ../../bin/flux/ tool
	KUBEBUILDER_ASSETS=$$(hack/install-tools.sh) FLUX_CONTROLLERS='$(abspath bin/flux)' \
		go test ./test/install -run '^TestFlux' -count=1 -v
