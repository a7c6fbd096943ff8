# package.sh sets the variables, and runs nfpm in the folder that holds usr.
name: patchbay
arch: ${ARCH}
version: ${DEB_VERSION}
version_schema: none
section: devel
priority: optional
maintainer: ${MAINTAINER}
description: |
  workbench for MCP servers
  Connects to Model Context Protocol servers, calls their tools, records every
  frame and runs saved calls as tests, in a window or on the command line.
depends:
  - libc6 (>= ${GLIBC})
  - libglib2.0-0t64 | libglib2.0-0
  - libgtk-3-0t64 | libgtk-3-0
  # The first with webkit_settings_get_all_features, which keeps an MCP App off the network.
  - libwebkit2gtk-4.1-0 (>= 2.42)
recommends:
  - ca-certificates
  - xdg-utils
suggests:
  - gnome-keyring
contents:
  - src: usr
    dst: /usr
    type: tree
