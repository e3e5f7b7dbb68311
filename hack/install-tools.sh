#!/usr/bin/env bash
# Installs the programs that lint and the real-cluster tests need, and prints the folder that holds them.
set -euo pipefail

packages=(kubernetes-server=1.34 kubernetes-client=1.34 etcd golangci-lint=2.12)
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/flare-operator/tools-$(echo "${packages[*]}" | cksum | cut -d' ' -f1)"

if [ ! -e "$prefix/complete" ]; then
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${packages[@]}" >&2
  touch "$prefix/complete"
fi
echo "$prefix/bin"
