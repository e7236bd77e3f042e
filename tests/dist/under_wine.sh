#!/bin/sh
# Stands in for rigbake, so that the tests of the command line drive the Windows download.
exec wine "$(dirname "$0")"/../../build-dist/rigbake-*-windows/bin/rigbake.exe "$@"
