#!/bin/sh
# package.sh [linux|windows|cli|macos]... fills build/dist. `make package` builds first, and sets VERSION and STAMP.
# macos needs a Mac, and the others Linux.
set -eu
cd "$(dirname "$0")/.."
umask 022

nfpm=github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.46.3
winres=github.com/tc-hib/go-winres@v0.3.3

top=$PWD
dist=$top/build/dist
label=${VERSION#v}
deb_version=$(build/linux/deb-version.sh "$VERSION")
# Windows and macOS take only numbers.
numbers=${deb_version%%[+~]*}
notices=THIRD-PARTY-NOTICES.txt
resources=rsrc_windows_amd64.syso
stage=$(mktemp -d)
trap 'rm -rf "$stage" "$resources"' EXIT
trap 'exit 130' INT TERM

# cross OS ARCH TARGET VARIABLE=PATH builds with the Makefile's own flags.
cross() { GOOS=$1 GOARCH=$2 make --no-print-directory "$3" "$4" VERSION="$VERSION"; }

# Each packs the folder of that name in $stage.
tarball() { tar -C "$stage" --owner=0 --group=0 -czf "$dist/$1.tar.gz" "$1"; }
zipped() { (cd "$stage" && zip -qr "$dist/$1.zip" "$1"); }

package_linux() {
	arch=$(go env GOARCH)
	name=patchbay_${label}_linux_$arch
	DESTDIR=$stage/$name build/install.sh install ''
	tarball "$name"

	DESTDIR=$stage build/install.sh install /usr
	mv "$stage/usr/share/zsh/site-functions" "$stage/usr/share/zsh/vendor-completions"
	glibc=$(grep -aoE 'GLIBC_2\.[0-9]+' build/bin/patchbay-desktop | sort -V | tail -n 1)
	ARCH=$arch DEB_VERSION=$deb_version GLIBC=${glibc#GLIBC_} MAINTAINER=${MAINTAINER:-Patchbay} \
		go -C "$stage" run $nfpm package --config "$top/build/linux/nfpm.yaml" --target "$dist/patchbay_${label}_$arch.deb"
}

package_windows() {
	name=patchbay_${label}_windows_amd64
	cross windows amd64 cli CLI="$stage/$name/patchbay.exe"
	# Go links in any .syso beside main.go. Wails looks there for icon number 3.
	go run $winres make --in build/windows/winres.json --arch amd64 --file-version "$numbers" --product-version "$numbers"
	cross windows amd64 desktop DESKTOP="$stage/$name/patchbay-desktop.exe"
	build/notices.sh window >"$stage/$name/$notices"
	zipped "$name"
}

package_cli() {
	build/notices.sh cli >"$stage/$notices"
	for arch in amd64 arm64; do
		for system in linux darwin; do
			name=patchbay-cli_${label}_${system}_$arch
			cross $system $arch cli CLI="$stage/$name/patchbay"
			cp "$stage/$notices" "$stage/$name"
			tarball "$name"
		done
		name=patchbay-cli_${label}_windows_$arch
		cross windows $arch cli CLI="$stage/$name/patchbay.exe"
		cp "$stage/$notices" "$stage/$name"
		zipped "$name"
	done
}

package_macos() {
	wails=github.com/wailsapp/wails/v2
	go run "$wails/cmd/wails@$(go list -m -f '{{.Version}}' $wails)" build \
		-platform darwin/universal -trimpath -ldflags "$STAMP" -s -m -nosyncgomod -skipbindings
	app=$stage/Patchbay.app
	mv build/bin/patchbay.app "$app"
	for arch in amd64 arm64; do
		cross darwin $arch cli CLI="$stage/$arch"
	done
	lipo -create -output "$app/Contents/MacOS/patchbay" "$stage/amd64" "$stage/arm64"
	for key in CFBundleVersion CFBundleShortVersionString; do
		plutil -replace $key -string "$numbers" "$app/Contents/Info.plist"
	done
	build/notices.sh window >"$app/Contents/Resources/$notices"
	# Ad hoc, which is enough for Apple silicon to run it.
	codesign --force --deep --sign - "$app"
	ditto -c -k --keepParent "$app" "$dist/patchbay_${label}_darwin_universal.zip"
}

case $#,$(uname -s) in
0,Darwin) set -- macos ;;
0,*) set -- linux windows cli ;;
esac
for part; do
	case $part,$(uname -s) in
	linux,Linux | windows,Linux | cli,Linux | macos,Darwin) ;;
	*)
		echo "package: cannot make \"$part\" here. Linux makes linux, windows and cli; a Mac makes macos." >&2
		exit 2
		;;
	esac
done

build/setup.sh package
rm -rf "$dist"
mkdir "$dist"
for part; do
	"package_$part"
done

sha256=$(command -v sha256sum || echo shasum -a 256)
(cd "$dist" && $sha256 patchbay* >SHA256SUMS && ls)
