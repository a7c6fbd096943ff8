#!/bin/sh
# Times one-shot commands beside their floor: the server alone, reading the same
# requests from a file. Needs hyperfine, and `make cli` first.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PATCHBAY_HOME="$scratch/home"
patchbay=build/bin/patchbay
server="$(command -v node) $PWD/frontend/e2e/servers/load.mjs"

# compare TOOLS REQUEST COMMAND...
compare() {
	tools=$1
	printf '%s\n' '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}' "$2" >"$scratch/requests"
	shift 2
	# shellcheck disable=SC2086 # the server's command is two words
	$patchbay add load -- $server "$tools" 2>/dev/null
	# A child of Patchbay gets almost no environment, so neither does the floor.
	hyperfine --warmup 2 --runs 15 --output=pipe --style basic \
		-n floor "env -i $server $tools <$scratch/requests" -n "patchbay $*" "$patchbay $*"
	$patchbay remove load 2>/dev/null
}

call() { printf '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"%s","arguments":%s}}' "$1" "$2"; }
compare 0 "$(call echo '{"message":"hi"}')" call load echo message=hi
compare 5000 '{"jsonrpc":"2.0","id":2,"method":"tools/list"}' tools load --json
compare 0 "$(call blob '{"bytes":10000000}')" call load blob bytes=10000000
