#!/usr/bin/env bash
# Builds the image for `make image`, which sets BASE_IMAGE, DIST, PLATFORMS, PUSH and VERSION.
# ko puts one program in an image, so the operator's is built on one that holds flare.
set -euo pipefail

need() { command -v "$1" >/dev/null || { echo "make image needs $1 on the PATH: go install $2" >&2; exit 1; }; }
need ko github.com/google/ko@v0.18.1

# A name without a host would mean Docker Hub.
if [[ $PUSH && ! $PUSH =~ ^([^/]*[.:][^/]*|localhost)/[^:@]+$ ]]; then
  echo "PUSH=$PUSH is not HOST/PATH, with no tag" >&2
  exit 1
fi
rm -rf "$DIST/image" "$DIST/sbom"
mkdir -p "$DIST"

# ko takes its base from a registry, so a build that is not pushed has one of its own for the while.
if [[ -z $PUSH ]]; then
  need crane github.com/google/go-containerregistry/cmd/crane@v0.21.6
  log=$(mktemp)
  crane registry serve --address 127.0.0.1:0 2>"$log" &
  registry=$!
  trap 'kill $registry; rm "$log"' EXIT
  until [[ $(<"$log") =~ serving\ on\ port\ ([0-9]+) ]]; do
    kill -0 $registry || { cat "$log" >&2; exit 1; }
    sleep 0.1
  done
  PUSH=127.0.0.1:${BASH_REMATCH[1]}/flare-operator
fi

build() {
  KO_DOCKER_REPO=$PUSH KO_DEFAULTBASEIMAGE=$1 ko build "${@:2}" --bare --platform "${PLATFORMS// /,}" \
    --image-user 65532:65532 --sbom-dir "$DIST/sbom" --image-label org.opencontainers.image.title=flare-operator \
    --image-label "org.opencontainers.image.version=$VERSION" --image-label org.opencontainers.image.licenses=Apache-2.0
}
with_flare=$(build "$BASE_IMAGE" ./cmd/flare --tags "$VERSION-flare")
layout=bin/image-$$ # ko refuses a path that could not be an image's name, as DIST may be
build "$with_flare" ./cmd/operator --tags "$VERSION" --oci-layout-path $layout
mv $layout "$DIST/image"
