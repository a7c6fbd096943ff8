#!/bin/sh
# install.sh install|uninstall PREFIX puts what `make build` made under $DESTDIR$PREFIX, or takes it away.
# With an empty PREFIX, the files in DESTDIR can be moved anywhere.
set -eu
action=$1
# The shell that ran make may have left a tilde as it was.
case $2 in
\~ | \~/*) prefix=$HOME${2#\~} ;;
/* | '') prefix=$2 ;;
*) prefix=$PWD/$2 ;;
esac
root=${DESTDIR:-}$prefix
: "${root:?give a PREFIX}"
build=$(dirname "$0")

# place MODE PATH COMMAND... makes the command's output a file, or removes that file.
place() {
	mode=$1 path=$root/$2
	shift 2
	if [ "$action" = uninstall ]; then
		rm -f "$path"
		return
	fi
	mkdir -p "$(dirname "$path")"
	# Renamed into place, since a program that is running cannot be written to.
	"$@" >"$path.new"
	chmod "$mode" "$path.new"
	mv -f "$path.new" "$path"
}

# A launcher's PATH often lacks ~/.local/bin, so the entry has the whole path.
desktop_entry() {
	cat "$build/linux/patchbay.desktop"
	printf 'Exec="%s"\n' "${prefix:+$prefix/bin/}patchbay-desktop"
}

umask 022
place 755 bin/patchbay cat "$build/bin/patchbay"
place 755 bin/patchbay-desktop cat "$build/bin/patchbay-desktop"
place 644 share/bash-completion/completions/patchbay "$build/bin/patchbay" completion bash
place 644 share/zsh/site-functions/_patchbay "$build/bin/patchbay" completion zsh
place 644 share/fish/vendor_completions.d/patchbay.fish "$build/bin/patchbay" completion fish
place 644 share/doc/patchbay/THIRD-PARTY-NOTICES.txt "$build/notices.sh" window
if [ "$(uname -s)" = Linux ]; then
	place 644 share/applications/patchbay.desktop desktop_entry
	place 644 share/icons/hicolor/512x512/apps/patchbay.png cat "$build/appicon.png"
	place 644 share/icons/hicolor/scalable/apps/patchbay.svg cat "$build/appicon.svg"
fi

if [ "$action" = uninstall ]; then
	echo "Removed Patchbay from $root. Its saved servers and history stay."
elif [ -z "${DESTDIR:-}" ]; then
	echo "Installed patchbay and patchbay-desktop in $root/bin."
	case :$PATH: in
	*:"$root/bin":*) ;;
	*) echo "That folder is not on PATH. To add it: export PATH=\"$root/bin:\$PATH\"" ;;
	esac
fi
