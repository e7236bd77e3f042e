find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Everything but main.cpp, so that tests and benchmarks can link it.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(rigbake_cli STATIC ${cli_sources})
rigbake_unit_per_folder(rigbake_cli)
target_link_libraries(rigbake_cli PUBLIC rigbake_bake rigbake_import rigbake_json
                      PRIVATE rigbake_gltf CLI11::CLI11 spdlog::spdlog Threads::Threads pugixml::pugixml ${XXHASH_LIBRARY})
if(RIGBAKE_SANITIZE)
    # Optimising the instrumented CLI11 takes minutes, and little time is spent here.
    target_compile_options(rigbake_cli PRIVATE -O0)
endif()
if(NOT MSVC)
    # Optimising CLI11 takes a minute, to save a millisecond.
    set_source_files_properties(options/args.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS RIGBAKE_VERSION="${PROJECT_VERSION}")
include(preview/page.cmake)

add_executable(rigbake main.cpp)
target_link_libraries(rigbake PRIVATE rigbake_cli)
set_target_properties(rigbake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(install/install.cmake)
