#!/bin/sh
# Installs the programs that the benchmarks compare against, from conda-forge. Needs micromamba.
# Usage: install.sh [FOLDER]
set -eu

mkdir -p "${1:-bin/peers}"
folder=$(cd "${1:-bin/peers}" && pwd)

# environment NAME MODULES PACKAGE... leaves alone an environment that can import MODULES already.
environment() {
	prefix=$folder/$1
	modules=$2
	shift 2
	if "$prefix/bin/python" -c "import $modules" 2>/dev/null; then
		echo "$prefix is installed already"
		return
	fi
	if ! command -v micromamba >/dev/null; then
		echo "micromamba is not on the PATH: install it, then run this again" >&2
		exit 1
	fi
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
	"$prefix/bin/python" -c "import $modules"
}

environment sklearn "sklearn, pandas, pyarrow, astropy, numpy" scikit-learn pandas pyarrow astropy numpy

# Intel's extension fails on scikit-learn 1.9, so it gets an older one of its own.
environment intelex sklearnex scikit-learn-intelex=2025.11 scikit-learn=1.7.2
