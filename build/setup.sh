#!/bin/sh
# Installs what is missing, and nothing else. Go and Node must be there already.
#
#   setup.sh frontend   npm packages
#   setup.sh window     those, a C compiler, GTK and WebKit
#   setup.sh test       those, and what the end-to-end tests drive
#   setup.sh package    npm packages, and the archivers
#   setup.sh python     Python with venv, for `make interop`
#   setup.sh java       a JDK and Maven, for the same
#   setup.sh rust       nothing: it says where to get Rust, since most systems' own is too old
set -eu
cd "$(dirname "$0")/.."

fail() {
	echo "setup: $*" >&2
	exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }
has_library() { pkg-config --exists "$1" 2>/dev/null; }
has_browser() { has chromium || has chromium-browser || has google-chrome; }

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif has sudo; then
		sudo "$@"
	else
		fail "there is no sudo; run this as root, then try again: $*"
	fi
}

manager=
for candidate in apt-get dnf pacman zypper; do
	if has $candidate; then
		manager=$candidate
		break
	fi
done

# want APT DNF PACMAN ZYPPER notes one package, by its name under each manager.
missing=
want() {
	case $manager in
	dnf) shift 1 ;;
	pacman) shift 2 ;;
	zypper) shift 3 ;;
	esac
	missing="$missing $1"
}

want_window() {
	has gcc || want build-essential gcc gcc gcc
	has pkg-config || want pkg-config pkgconf-pkg-config pkgconf pkg-config
	has_library gtk+-3.0 || want libgtk-3-dev gtk3-devel gtk3 'pkgconfig(gtk+-3.0)'
	has_library webkit2gtk-4.1 || want libwebkit2gtk-4.1-dev webkit2gtk4.1-devel webkit2gtk-4.1 'pkgconfig(webkit2gtk-4.1)'
}

want_test_tools() {
	has Xvfb || want xvfb xorg-x11-server-Xvfb xorg-server-xvfb xorg-x11-server-Xvfb
	has xdotool || want xdotool xdotool xdotool xdotool
	has import || want imagemagick ImageMagick imagemagick ImageMagick
	has pgrep || want procps procps-ng procps-ng procps
	has_browser || want chromium chromium chromium chromium
	has python3 || want python3 python3 python python3
	has gnome-keyring-daemon || want gnome-keyring gnome-keyring gnome-keyring gnome-keyring
	has dbus-daemon || want dbus dbus-daemon dbus dbus-1
}

# shellcheck disable=SC2086 # $missing is a list of words
install_missing() {
	[ -n "$missing" ] || return 0
	echo "setup: installing$missing" >&2
	case $manager in
	apt-get)
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
		;;
	dnf) as_root dnf install -y $missing ;;
	pacman) as_root pacman -S --needed --noconfirm $missing ;;
	zypper) as_root zypper --non-interactive install $missing ;;
	*) fail "found none of apt, dnf, pacman and zypper; install your system's equivalent of:$missing" ;;
	esac
}

install_npm_packages() {
	installed=frontend/node_modules/.package-lock.json
	if [ ! -f $installed ]; then
		(cd frontend && npm ci --no-audit --no-fund)
	elif [ -n "$(find frontend/package-lock.json -newer $installed)" ]; then
		(cd frontend && npm install --no-audit --no-fund)
		touch $installed
	fi
}

goal=${1:-}
case $goal in
frontend | window | test | package) ;;
python)
	python3 -c 'import ensurepip' 2>/dev/null || want python3-venv python3 python python3
	install_missing
	python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "Python 3.11 or later is needed, as python3"
	exit
	;;
java)
	has javac || want default-jdk-headless java-latest-openjdk-devel jdk-openjdk java-devel
	has mvn || want maven maven maven maven
	install_missing
	exit
	;;
rust)
	has cargo || fail "Rust 1.88 or later is needed, with cargo: https://rustup.rs"
	exit
	;;
*) fail "usage: $0 frontend|window|test|package|python|java|rust" ;;
esac
has npm || fail "Node.js 20.19 or later is needed, with npm: https://nodejs.org"

case $goal,$(uname -s) in
window,Linux) want_window ;;
test,Linux)
	want_window
	want_test_tools
	;;
package,Linux) has zip || want zip zip zip zip ;;
window,Darwin | test,Darwin)
	xcode-select -p >/dev/null 2>&1 || fail "a C compiler is needed: run xcode-select --install"
	;;
esac
install_missing
# The tests are quicker in this, which Debian has. Asked last, when apt's lists are fresh.
if [ "$goal" = test ] && ! has chromium-headless-shell && apt-cache show chromium-headless-shell >/dev/null 2>&1; then
	missing=" chromium-headless-shell"
	install_missing
fi
install_npm_packages
