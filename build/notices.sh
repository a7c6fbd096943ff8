#!/bin/sh
# notices.sh cli|window prints the licences and notices of the code that the command line has, or that both programs have.
# It reads them from the dependencies themselves, for every system, so there is no list to keep up.
set -eu
cd "$(dirname "$0")/.."
export LC_ALL=C

# texts TITLE FOLDER... prints the notices that stand in those folders, and fails if there is none.
texts() {
	printf '\n========================================================================\n%s\n' "$1"
	shift
	files=$(find "$@" -maxdepth 1 -type f ! -name '*.go' ! -name '*.js' \
		\( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) | sort -u)
	[ -n "$files" ] || return 1
	printf '%s\n' "$files" | while read -r file; do
		printf '\n--- %s\n\n' "${file##*/}"
		cat "$file"
	done
}

# go_notices PACKAGE... looks in each module's root, and in the folders of its packages, which may have their own.
go_notices() {
	row='{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{"\n"}}{{.Path}}@{{.Version}} {{$.Dir}}{{end}}{{end}}'
	rows=$(for system in linux darwin windows; do
		GOOS=$system go list -deps -tags desktop,production,webkit2_41 -f "$row" "$@" || exit
	done)
	texts "Go's runtime and standard library" "$(go env GOROOT)/"
	for module in $(printf '%s\n' "$rows" | cut -d' ' -f1 | sort -u); do
		printf '%s\n' "$rows" | grep -F "$module " | cut -d' ' -f2- | {
			set --
			while read -r folder; do set -- "$@" "$folder"; done
			texts "$module" "$@"
		} || {
			echo "notices: $module has no licence file" >&2
			exit 1
		}
	done
}

# Tailwind and Vite are tools, but each leaves some of its own code in the page.
page_notices() {
	folders=$(npm --prefix frontend ls --omit=dev --all --parseable)
	printf '%s\n' "$folders" "$PWD/frontend/node_modules/tailwindcss" "$PWD/frontend/node_modules/vite" | tail -n +2 | sort -u |
		while read -r folder; do
			texts "${folder##*/node_modules/}" "$folder" ||
				node -p 'const { license, repository } = require(process.argv[1]); `\nUnder the ${license} licence of ${repository.url ?? repository}`' "$folder/package.json"
		done
}

echo "Patchbay contains the following software, under these terms."
case ${1:-} in
cli) go_notices ./backend/cmd/patchbay ;;
window)
	go_notices . ./backend/cmd/patchbay
	page_notices
	;;
*)
	echo "usage: notices.sh cli|window" >&2
	exit 2
	;;
esac
