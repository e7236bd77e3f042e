# The sources below formats/, bake/, cli/, shaders/ and project/ are one test program each: test_bake and so on.

# Optimising the assertions takes far longer than it saves.
set(unoptimised $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

add_subdirectory(runtime)
if(NOT RIGBAKE_TOOL)
    return()
endif()

find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

rigbake_library(rigbake_test_support support PUBLIC rigbake_scene GTest::gtest PRIVATE rigbake_json)
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS
                            "RIGBAKE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";RIGBAKE_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

set(RIGBAKE_TEST_FILTER "." CACHE STRING "Compile only the test sources whose paths match this regular expression")
set(raised_codes ${CMAKE_CURRENT_BINARY_DIR}/raised_codes)
foreach(folder IN ITEMS formats bake cli shaders project)
    set(name test_${folder})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources INCLUDE REGEX "${RIGBAKE_TEST_FILTER}")
    if(NOT sources)
        continue()
    endif()
    add_executable(${name} ${sources})
    rigbake_unit_per_folder(${name})
    target_compile_options(${name} PRIVATE ${unoptimised})
    target_link_libraries(${name} PRIVATE rigbake_test_support GTest::gtest_main)
    if(folder MATCHES "^(formats|bake)$")
        target_link_libraries(${name} PRIVATE rigbake_bake rigbake_import rigbake_json)
    else()
        target_link_libraries(${name} PRIVATE rigbake_cli)
        add_dependencies(${name} rigbake)
    endif()
    include(${folder}/libraries.cmake OPTIONAL)  # may link more to ${name}
    set(recording "")
    if(NOT folder STREQUAL "project")
        set(recording ENVIRONMENT RAISED_CODES_FOLDER=${raised_codes} FIXTURES_REQUIRED no_codes FIXTURES_SETUP codes)
    endif()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 600 LABELS ${folder} ${recording})
endforeach()

# The tests above are the fixture of the second: asking for it runs them all, and asking for some of them leaves it out.
add_test(NAME Catalogue.ForgetsEarlierRuns COMMAND ${CMAKE_COMMAND} -E rm -rf ${raised_codes})
add_test(NAME Catalogue.EveryCodeWasRaised COMMAND ${CMAKE_COMMAND} -DRIGBAKE=$<TARGET_FILE:rigbake>
                                                   -DFOLDER=${raised_codes} -P ${CMAKE_CURRENT_SOURCE_DIR}/support/raised_codes.cmake)
set_tests_properties(Catalogue.ForgetsEarlierRuns PROPERTIES FIXTURES_SETUP no_codes)
set_tests_properties(Catalogue.EveryCodeWasRaised PROPERTIES FIXTURES_REQUIRED codes)

# Tests that are not GoogleTest programs register themselves.
file(GLOB_RECURSE registrations CONFIGURE_DEPENDS register.cmake)
foreach(registration IN LISTS registrations)
    include(${registration})
endforeach()

# Each source in fuzz/ is a libFuzzer target; see docs/testing.md.
if(RIGBAKE_FUZZ)
    # Coverage slows every test, so only what is fuzzed has it, and only the readers have their comparisons traced.
    foreach(part IN ITEMS base scene json gltf fbx bvh svg runtime bake)
        target_compile_options(rigbake_${part} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    target_compile_options(rigbake_bake PRIVATE -fno-sanitize-coverage=trace-cmp)
    file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
    foreach(source IN LISTS fuzz_sources)
        cmake_path(GET source STEM stem)
        add_executable(fuzz_${stem} ${source})
        target_link_options(fuzz_${stem} PRIVATE -fsanitize=fuzzer)
        if(stem MATCHES "^(gltf|fbx|bvh|svg|json)$")
            target_link_libraries(fuzz_${stem} PRIVATE rigbake_${stem})
        elseif(stem MATCHES "^(rbk|unpack)$")
            target_link_libraries(fuzz_${stem} PRIVATE rigbake_exercise)
        else()
            target_link_libraries(fuzz_${stem} PRIVATE rigbake_bake rigbake_import rigbake_json)
        endif()
    endforeach()
endif()
