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
add_executable(rigbake_bench EXCLUDE_FROM_ALL ${bench_sources} bake/clip/random_rig.cpp)
target_link_libraries(rigbake_bench PRIVATE rigbake_yardstick rigbake_cli rigbake_test_support benchmark::benchmark
                                            ZLIB::ZLIB)
