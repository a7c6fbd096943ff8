#!/bin/sh
# deb-version.sh VERSION prints what version.sh said in a form that dpkg puts in the right order.
set -eu
case $1 in
v[0-9]*) echo "${1#v}" | sed -E 's/-dirty$/+dirty/; s/-([0-9]+)-(g[0-9a-f]+)/+\1.\2/; s/-/~/g' ;;
*) echo "0.0.0+$(date -u +%Y%m%d%H%M).$1" | tr - + ;; # commits have no order, and times do
esac
