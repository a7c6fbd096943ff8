#!/bin/sh
# Prints the version of this source: v1.2.0, v1.2.0-3-gabc1234, a commit where there is no tag,
# any of those with -dirty, or unknown.
set -eu
cd "$(dirname "$0")/.."

# Without this folder's own .git, git would describe a repository around it.
if [ -e .git ] && version=$(git describe --tags --match 'v[0-9]*' --always 2>/dev/null); then
	# Unlike describe --dirty, this counts a new file, which is compiled too.
	changes=$(git -c core.fileMode=false status --porcelain --untracked-files=normal)
	echo "$version${changes:+-dirty}"
else
	read -r version _ <backend/platform/archived.txt
	case $version in
	*[\$%]*) echo unknown ;;
	*) echo "$version" ;;
	esac
fi
