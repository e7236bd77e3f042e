# The runtime: a project of its own, with no dependencies. An engine may copy this folder and nothing else.
cmake_minimum_required(VERSION 3.21)
project(rigbake_runtime VERSION 0.2.0 LANGUAGES CXX)

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(rigbake_runtime ${runtime_sources})
add_library(rigbake::runtime ALIAS rigbake_runtime)
target_include_directories(rigbake_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:include>)
target_compile_features(rigbake_runtime PRIVATE cxx_std_20)
set_target_properties(rigbake_runtime PROPERTIES OUTPUT_NAME rbk EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON
                                                 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# Each back end sets its own instruction set for the rest of its file.
set_target_properties(rigbake_runtime PROPERTIES UNITY_BUILD OFF)
if(MSVC)
    target_compile_options(rigbake_runtime PRIVATE /fp:precise /GR-)
else()
    # Without contraction every back end rounds alike; the file's records are read in place, across types.
    target_compile_options(rigbake_runtime PRIVATE -ffp-contract=off -fno-math-errno -fno-strict-aliasing
                                                   -fno-exceptions -fno-rtti)
endif()

# The same code as a shared library, for other languages to load. Its name keeps -lrbk on the static one.
add_library(rigbake_runtime_shared SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:rigbake_runtime>)
add_library(rigbake::runtime_shared ALIAS rigbake_runtime_shared)
target_include_directories(rigbake_runtime_shared INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                            $<INSTALL_INTERFACE:include>)
set_target_properties(rigbake_runtime_shared PROPERTIES OUTPUT_NAME rbk_shared EXPORT_NAME runtime_shared
                                                        LINKER_LANGUAGE CXX WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_link_options(rigbake_runtime_shared PRIVATE $<$<BOOL:${MINGW}>:-static>)
