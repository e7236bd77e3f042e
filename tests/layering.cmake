# Fails on any #include that runs against the dependency rule of docs/architecture.md.
#   cmake -DROOT=<checkout> -P layering.cmake
cmake_minimum_required(VERSION 3.21)

# Each layer, most specific first, as "its paths => what it may include". Both sides are regular expressions.
set(scene "formats/(base|scene)/")
set(runtime "formats/runtime/|rbk[./]")
# The floors of bake/, from the lowest. No area includes another.
set(rig "${scene}|bake/(context\\.h|geometry/|rig/)")
set(motion "${rig}|${runtime}|formats/rbk/|bake/motion/")
set(areas "${motion}")
foreach(area IN ITEMS clip mesh texture path play physics lint)
    list(APPEND area_rules "bake/${area}/ => ${motion}|bake/${area}/")
    string(APPEND areas "|bake/${area}/")
endforeach()
set(layers
    "formats/runtime/ => std(int|def)\\.h|(imm|smm)?intrin\\.h|arm_neon\\.h|wasm_simd128\\.h|formats/runtime/"
    "formats/bullet/ => formats/bullet/|${runtime}"
    "formats/base/ => formats/base/"
    "formats/scene/ => ${scene}"
    "formats/json/ => ${scene}|formats/json/"
    "formats/gltf/ => ${scene}|formats/gltf/|formats/json/document\\.h"
    "formats/fbx/ => ${scene}|formats/fbx/|formats/json/document\\.h"
    "formats/bvh/ => ${scene}|formats/bvh/"
    "formats/svg/ => ${scene}|formats/svg/"
    "formats/rbk/ => ${scene}|${runtime}|formats/rbk/"
    "formats/import => ${scene}|formats/(import|json/|gltf/|fbx/|bvh/|svg/)"
    "bake/geometry/ => ${scene}|bake/geometry/"
    "bake/rig/ => ${rig}"
    "bake/motion/ => ${motion}"
    ${area_rules}
    "bake/crowd/ => ${areas}|bake/crowd/"
    "bake/simulate/ => ${areas}|formats/bullet/|bake/simulate/"
    "bake/unbake/ => ${areas}|bake/unbake/"
    "bake/compact/ => ${areas}|bake/(unbake|compact)/"
    "bake/compare/ => ${areas}|bake/(unbake|compare)/"
    "bake/[^/]*$ => ${scene}|${runtime}|formats/rbk/|bake/"
    "cli/system/ => formats/base/|bake/context\\.h|cli/system/"
    "cli/ => .")

# Each library, and the headers that reach the system, with the only files that may include them.
set(libraries
    "CLI/ => cli/options/args\\.cpp"
    "spdlog/ => cli/system/log\\.cpp"
    "tiny_gltf|draco/ => formats/gltf/"
    "nlohmann/ => formats/(gltf/|json/document\\.cpp)"
    "meshoptimizer => (bake/mesh|bake/compact|formats/gltf)/.*\\.cpp"
    "zlib => formats/(fbx|svg)/.*\\.cpp"
    "iconv => formats/base/encoding\\.cpp"
    "utf8proc => formats/base/text\\.cpp"
    "pugixml => formats/svg/|cli/report/junit\\.cpp"
    "libqhull => bake/physics/.*\\.cpp"
    "stb/|webp/|astcenc => bake/texture/.*\\.cpp"
    "Eigen/ => bake/mesh/weights/field\\.cpp"
    "xxhash => cli/system/hash\\.cpp"
    "bt[A-Z]|Bullet|LinearMath => formats/bullet/"
    "(fstream|iostream|thread|chrono)$ => cli/"
    "filesystem$ => cli/system/"
    "(unistd|fcntl|link|sched|io|windows|shellapi)\\.h$|sys/ => cli/system/(posix|windows)/"
    # Qhull can only complain to a FILE, which is kept in memory.
    "cstdio$ => cli/|bake/physics/hull\\.cpp")

function(split_rule rule left right)
    string(REGEX MATCH "^(.*) => (.*)$" matched "${rule}")
    set(${left} "${CMAKE_MATCH_1}" PARENT_SCOPE)
    set(${right} "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

function(check_include file line allowed)
    string(REGEX MATCH "([<\"])([^>\"]+)" matched "${line}")
    set(bracket "${CMAKE_MATCH_1}")
    set(included "${CMAKE_MATCH_2}")
    cmake_path(GET file PARENT_PATH folder)
    if(bracket STREQUAL "\"" AND EXISTS "${ROOT}/${folder}/${included}")
        cmake_path(SET included NORMALIZE "${folder}/${included}")
    endif()
    set(is_ours "^(cli/|bake/|formats/|tests/|samples/|rbk[./])")
    if(included MATCHES "${is_ours}" OR file MATCHES "^formats/runtime/")
        if(NOT included MATCHES "^(${allowed})" OR included MATCHES "^(tests|samples)/")
            message(SEND_ERROR "${file} may not include ${included}")
        endif()
        return()
    endif()
    foreach(rule IN LISTS libraries)
        split_rule("${rule}" library users)
        if(included MATCHES "^(${library})" AND NOT file MATCHES "^(${users})")
            message(SEND_ERROR "${file} may not include ${included}")
        endif()
    endforeach()
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/cli/* ${ROOT}/bake/* ${ROOT}/formats/*)
list(FILTER files INCLUDE REGEX "\\.(h|hpp|cpp)$")
if(NOT files)
    message(FATAL_ERROR "there are no sources in ${ROOT}")
endif()
foreach(file IN LISTS files)
    set(allowed "no layer")
    foreach(rule IN LISTS layers)
        split_rule("${rule}" paths includes)
        if(file MATCHES "^${paths}")
            set(allowed "${includes}")
            break()
        endif()
    endforeach()
    file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include +[<\"]")
    foreach(line IN LISTS lines)
        check_include("${file}" "${line}" "${allowed}")
    endforeach()
endforeach()
