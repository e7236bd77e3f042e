#!/usr/bin/env bash
# .ci/fuzz.sh TARGET [LIBFUZZER FLAG...]: runs a fuzz target that `.ci/run sanitize` built, seeded with our own files.
set -euo pipefail
cd "$(dirname "$0")/.."
shopt -s nullglob

case $1 in
    gltf) seeds=(tests/data/cases/*.gl{b,tf} tests/data/compressed/*.glb tests/data/scenes/*.{gltf,vrm}) ;;
    bvh) seeds=(tests/data/cases/*.bvh) ;;
    fbx) seeds=(tests/data/fbx/*.fbx tests/data/scenes/*.fbx) ;;
    svg) seeds=(tests/data/paths/*.svg tests/data/scenes/*.svg{,z}) ;;
    paths) seeds=(tests/data/paths/*.json) ;;
    physics) seeds=(tests/data/fuzz/physics.json) ;;
    recipe) seeds=(tests/runtime/fixtures/*.json samples/character.json) ;;
    rbk) seeds=(build-sanitize/fixtures/*.rbk) ;;
    unpack)
        build-sanitize/rigbake bake tests/runtime/fixtures/*.json --pack --quiet --output-folder build-sanitize/packed
        seeds=(build-sanitize/packed/*.rbk) ;;
    *) seeds=() ;;
esac
if [ ${#seeds[@]} = 0 ]; then
    echo "$0: there are no seeds for '$1'; list some in this script" >&2
    exit 2
fi

found=build-sanitize/fuzz/$1
mkdir -p "$found"
cp "${seeds[@]}" "$found"
echo "Fuzzing $1 from ${#seeds[@]} seeds"
"build-sanitize/tests/fuzz_$1" -timeout=60 -artifact_prefix="$found-" "${@:2}" "$found"
