#!/bin/sh
# Installs the Debian packages of the named groups that are missing: build, bench, package, test, ci, dist, dist-test.
# Where there is no apt, it lists what is needed and lets the build go on.
set -eu

packages_of() {
    case $1 in
        build) echo g++ make cmake ninja-build clang lld libtinygltf-dev libcli11-dev nlohmann-json3-dev \
            libmeshoptimizer-dev libspdlog-dev libfmt-dev libdraco-dev draco zlib1g-dev libpugixml-dev libxxhash-dev \
            libeigen3-dev libqhull-dev libbullet-dev libstb-dev libwebp-dev libastcenc-dev libgtest-dev \
            libbenchmark-dev libutf8proc-dev ccache ;;
        bench) echo python3 time ;;
        # A Node.js that is not Debian's own brings its npm.
        package) echo dpkg-dev file "$(command -v npm >/dev/null || echo npm)" ;;
        test) echo "$(packages_of package)" git pkgconf python3 python3-jsonschema python3-numpy python3-scipy \
            libegl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri chromium ;;
        mingw) echo g++-mingw-w64-x86-64-posix ;;
        dist) echo "$(packages_of mingw)" libz-mingw-w64-dev dpkg-dev zip ;;
        dist-test) echo "$(packages_of dist)" wine wine64 debootstrap unzip ;;
        ci) echo clang-format clang-tidy libclang-rt-dev shellcheck flake8 mypy qemu-user g++-aarch64-linux-gnu \
            "$(packages_of mingw)" bazel-bootstrap nginx-light eslint node-typescript ;;
        *) echo "$0: there is no group '$1'" >&2 && exit 2 ;;
    esac
}

wanted=$(for group in "$@"; do packages_of "$group"; done | xargs)
if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "There is no apt here. Install your system's equivalents of these Debian packages:" >&2
    echo "  $wanted" >&2
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
as_root=
if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get install$missing" >&2
        exit 1
    fi
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086  # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
