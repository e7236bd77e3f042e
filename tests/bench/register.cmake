# rigbake_bench: every source in this folder. It is not part of `all`; see docs/performance.md.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
    return()
endif()

# The yardstick is only comparable when it is built alone, at -O2 and with none of the project's other options.
add_library(rigbake_yardstick OBJECT EXCLUDE_FROM_ALL bench/yardstick.cpp)
set_target_properties(rigbake_yardstick PROPERTIES COMPILE_OPTIONS -O2 UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
list(FILTER bench_sources EXCLUDE REGEX "/yardstick\\.cpp$")
add_executable(rigbake_bench EXCLUDE_FROM_ALL ${bench_sources} bench/frame/crowd.cpp bake/clip/random_rig.cpp)
target_link_libraries(rigbake_bench PRIVATE rigbake_yardstick rigbake_cli rigbake_test_support benchmark::benchmark
                                            ZLIB::ZLIB)

# The frame benchmark's crowd, linked with the runtime that the npm package holds.
if(TARGET wasm_object)
    set(frame_sources ${CMAKE_CURRENT_LIST_DIR}/frame/crowd.cpp ${PROJECT_BINARY_DIR}/cli/rbk_wasm.o)
    add_custom_command(
        OUTPUT frame.wasm
        COMMAND ${RIGBAKE_WASM_CLANG} --target=wasm32 -std=c++20 -O2 -mbulk-memory -ffreestanding -nostdlib
                -I${PROJECT_SOURCE_DIR}/formats/runtime/include -fuse-ld=${RIGBAKE_WASM_LD}
                -Wl,--no-entry,--export=make_frame_crowd,--export=play_frame,-z,stack-size=262144 ${frame_sources}
                -o frame.wasm
        DEPENDS wasm_object ${frame_sources} ${CMAKE_CURRENT_LIST_DIR}/frame/crowd.h
        VERBATIM)
    add_custom_target(frame_wasm DEPENDS frame.wasm)
    add_dependencies(rigbake_bench frame_wasm)
endif()
