#!/usr/bin/env bash
# dist.sh [linux] [windows]: writes the downloads into build-dist/. `make dist` installs what it needs first.
set -euo pipefail
cd "$(dirname "$0")/../../.."
here=$PWD/cli/install/dist
work=$PWD/build-dist
version=$(sed -n 's/^project(rigbake VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)

# Debian ships no static or MinGW library of these. Apt gets lists of its own, so the system's stay as they are.
fetch_sources() {
    local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/apt/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::lists=$work/apt/lists" -o "Dir::Cache=$work/apt/cache" -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$work"/{sources,apt/{cache,lists/partial}}
    for package in bullet draco fmtlib libwebp meshoptimizer pugixml qhull utf8proc; do
        [ ! -d "$work/sources/$package" ] || continue
        if [ ! -v listed ]; then
            # shellcheck disable=SC2016  # apt fills these in
            listed=$(apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
                "Codename: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | sort -u)
            echo "${listed:?apt lists no Debian archive; run apt-get update}" > "$work/apt/sources.list"
            "${apt[@]}" update
        fi
        echo "Fetching the source of $package"
        rm -rf "$work/apt/$package" && mkdir "$work/apt/$package"
        (cd "$work/apt/$package" && "${apt[@]}" source --only-source $package > log)
        mv "$work/apt/$package"/*/ "$work/sources/$package"
    done
}

# build SYSTEM CMAKE_FLAG...: leaves the download's files in $work/rigbake-VERSION-SYSTEM.
build() {
    local libraries=$work/$1-libraries staged=$work/rigbake-$version-$1
    cmake -S "$here/libraries" -B "$libraries" -G Ninja --log-level=WARNING --no-warn-unused-cli \
        -DSOURCES="$work/sources" "${@:2}"
    cmake --build "$libraries"
    cmake -S . -B "$work/$1" -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON -DRIGBAKE_TESTS=OFF -DRIGBAKE_ASTC=OFF \
        -DCMAKE_PREFIX_PATH="$libraries" -DCMAKE_DISABLE_FIND_PACKAGE_TinyGLTF=ON -DZLIB_USE_STATIC_LIBS=ON \
        -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
    cmake --build "$work/$1" --target installed_parts
    rm -rf "$staged"
    cmake --install "$work/$1" --prefix "$staged" --strip > "$work/$1/install.log"

    local licences=$staged/share/doc/rigbake/licences
    mkdir "$licences"
    for package in libbullet-dev libcli11-dev libdraco-dev libeigen3-dev libfmt-dev libmeshoptimizer-dev libpugixml-dev \
        libqhull-dev libspdlog-dev libstb-dev libtinygltf-dev libutf8proc-dev libwebp-dev libxxhash-dev \
        nlohmann-json3-dev zlib1g-dev libstdc++6; do
        cp "/usr/share/doc/$package/copyright" "$licences/${package%-dev}.txt"
    done
    cp /usr/share/common-licenses/{Apache-2.0,MPL-2.0,GPL-3} "$licences"
}

dist_linux() {
    # The C library stays shared, since its iconv loads modules.
    build linux -DCMAKE_EXE_LINKER_FLAGS="-static-libstdc++ -static-libgcc -Wl,--gc-sections"
    tar -C "$work" --owner=0 --group=0 --sort=name -czf "$work/rigbake-$version-linux.tar.gz" "rigbake-$version-linux"
    echo "Wrote build-dist/rigbake-$version-linux.tar.gz"
}

dist_windows() {
    build windows --toolchain "$here/mingw.cmake"
    local staged=rigbake-$version-windows
    cp /usr/share/doc/mingw-w64-common/copyright "$work/$staged/share/doc/rigbake/licences/mingw-w64.txt"
    (cd "$work" && rm -f "$staged.zip" && zip -qr "$staged.zip" "$staged")
    echo "Wrote build-dist/$staged.zip"
}

fetch_sources
[ $# -gt 0 ] || set -- linux windows
for system in "$@"; do "dist_$system"; done
