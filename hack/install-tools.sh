#!/usr/bin/env bash
# Installs the programs that lint and the tests need, and prints the folder that holds them.
# It needs micromamba and Debian's apt. Only Chromium, pdftotext and the templates of Alertmanager are installed
# system-wide (as root), and only if they are missing.
set -euo pipefail

packages=(kubernetes-server=1.34 kubernetes-client=1.34 etcd golangci-lint=2.12 kubernetes-helm=4 kustomize=5 seaweedfs=4 ko=0.18 crane=0.21)
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/flare-operator/tools-$(echo "${packages[*]}" | cksum | cut -d' ' -f1)"

# Refreshes apt's lists only when they are missing or too old to work.
apt_get() {
  DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes "$@" ||
    { apt-get --quiet update && DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes "$@"; }
}

# Takes one program from a Debian package, and any folder that it needs in place. Installing the package would start a server.
unpack() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  apt_get download "$1"
  dpkg -x "$1"_*.deb unpacked
  install "unpacked/usr/bin/$2" "$prefix/bin/"
  if [ -n "${3:-}" ] && [ ! -d "$3" ]; then
    mkdir -p "$3" && cp -R "unpacked$3/." "$3"
  fi
)

mkdir -p "$(dirname "$prefix")"
exec 9>"$prefix.lock"
flock 9

{
  if [ ! -e "$prefix/complete" ]; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${packages[@]}"
    touch "$prefix/complete"
  fi
  [ -x "$prefix/bin/promtool" ] || unpack prometheus promtool
  templates=/usr/share/prometheus/alertmanager
  if [ ! -x "$prefix/bin/prometheus-alertmanager" ] || [ ! -d "$templates" ]; then
    unpack prometheus-alertmanager prometheus-alertmanager "$templates"
  fi
  for pair in chromium:chromium pdftotext:poppler-utils; do
    program=${pair%:*}
    if [ ! -x "$prefix/bin/$program" ]; then
      command -v "$program" >/dev/null || apt_get install --no-install-recommends "${pair#*:}"
      ln -sf "$(command -v "$program")" "$prefix/bin/$program"
    fi
  done
} >&2
echo "$prefix/bin"
