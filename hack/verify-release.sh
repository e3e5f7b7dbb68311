#!/usr/bin/env bash
# Installs flare outside the checkout, in both ways that a user can, and runs its demo. Usage: verify-release.sh DIST VERSION
set -euo pipefail
dist=$1 version=$2
checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

demo() {
  echo "== $1 demo"
  "$1" demo | tee demo.txt
  grep -qi simulated demo.txt
}

(cd "$dist" && sha256sum --check checksums.txt)
for program in flare kubectl-flare; do
  mkdir "$program"
  tar -xzf "$dist/${program}_${version}_$(go env GOOS)_$(go env GOARCH).tar.gz" -C "$program"
  "$program/$program" --version | grep -F "$version"
  demo "$program/$program"
done

git clone --quiet "file://$checkout" clone
GOBIN="$scratch/installed" go -C clone install ./cmd/flare
rm -rf clone
demo installed/flare
