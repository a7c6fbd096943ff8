#!/bin/sh
# with-node.sh MAJOR COMMAND... runs a command with that Node or a later one first on PATH:
# the one that is there, or else conda-forge's, which micromamba puts under build/bin.
set -eu
least=$1
shift
own=$(cd "$(dirname "$0")" && pwd)/bin/tools/.node$least

new_enough() { "$1" -e "process.exit(parseInt(process.versions.node) < $least ? 1 : 0)" 2>/dev/null; }

if ! new_enough node; then
	if ! new_enough "$own/bin/node"; then
		if ! command -v micromamba >/dev/null 2>&1; then
			echo "This needs Node.js $least or later on PATH. Install that, or micromamba, which can fetch it." >&2
			exit 1
		fi
		rm -rf "$own"
		micromamba create --yes --quiet --prefix "$own" --channel conda-forge "nodejs=$least"
	fi
	PATH=$own/bin:$PATH
fi
exec "$@"
