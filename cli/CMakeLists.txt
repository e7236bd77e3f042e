find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Everything but main.cpp, so that tests and benchmarks can link it.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cpp)
if(WIN32)
    list(FILTER cli_sources EXCLUDE REGEX "/(main\\.cpp|system/posix/.*|system/windows/iconv\\.cpp)$")
    target_sources(rigbake_base PRIVATE system/windows/iconv.cpp)
    target_include_directories(rigbake_base PRIVATE system/windows)
    set_target_properties(rigbake_base PROPERTIES UNITY_BUILD OFF)
else()
    list(FILTER cli_sources EXCLUDE REGEX "/(main\\.cpp|system/windows/.*)$")
endif()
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

# The cache's keys hold a hash of the sources and not of the program, so that Linux and Windows can share one cache.
file(GLOB_RECURSE identity_sources CONFIGURE_DEPENDS ../bake/*.cpp ../bake/*.h ../formats/*.cpp ../formats/*.h *.cpp *.h)
foreach(header IN ITEMS meshoptimizer.h libqhull_r/libqhull_r.h draco/core/draco_version.h tiny_gltf.h pugixml.hpp
                        stb/stb_image.h webp/encode.h)
    unset(found)
    find_file(found ${header} NO_CACHE)
    if(found)
        list(APPEND identity_sources ${found})
    endif()
endforeach()
list(JOIN identity_sources "\n" identity_list)
file(CONFIGURE OUTPUT identity.txt CONTENT "${identity_list}\n")
add_custom_command(OUTPUT generated/identity.h DEPENDS identity.cmake ${CMAKE_CURRENT_BINARY_DIR}/identity.txt ${identity_sources}
                   COMMAND ${CMAKE_COMMAND} -DLIST=identity.txt -DOUTPUT=generated/identity.h
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/identity.cmake VERBATIM)
add_custom_target(identity DEPENDS generated/identity.h)
add_dependencies(generated_sources identity)
set_source_files_properties(version.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(rigbake main.cpp)
target_link_libraries(rigbake PRIVATE rigbake_cli)
set_target_properties(rigbake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(install/install.cmake)
