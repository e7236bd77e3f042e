# These tests link the runtime alone, so that they also run where the tool cannot be built, such as AArch64 under
# qemu. They play the recipes in fixtures/, baked by this build's tool or else found in RIGBAKE_FIXTURES.
set(RIGBAKE_FIXTURES ${PROJECT_BINARY_DIR}/fixtures CACHE PATH "The folder of baked fixtures")
if(CMAKE_CROSSCOMPILING)
    add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
else()
    find_package(GTest REQUIRED)
endif()

rigbake_library(rigbake_exercise exercise PUBLIC rigbake::runtime)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_runtime ${sources})
target_compile_options(test_runtime PRIVATE ${unoptimised})
target_link_libraries(test_runtime PRIVATE rigbake_exercise GTest::gtest_main)
set_source_files_properties(fixture.cpp PROPERTIES COMPILE_DEFINITIONS RIGBAKE_FIXTURES="${RIGBAKE_FIXTURES}")
include(GoogleTest)
gtest_discover_tests(test_runtime DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)

if(RIGBAKE_TOOL)
    file(GLOB recipes CONFIGURE_DEPENDS fixtures/*.json)
    foreach(recipe IN LISTS recipes)
        cmake_path(GET recipe STEM stem)
        set(baked ${RIGBAKE_FIXTURES}/${stem}.rbk)
        add_custom_command(OUTPUT ${baked} COMMAND rigbake bake ${recipe} -o ${baked} --quiet
                           DEPENDS rigbake ${recipe} VERBATIM)
        list(APPEND baked_fixtures ${baked})
    endforeach()
    add_custom_target(fixtures ALL DEPENDS ${baked_fixtures})
    add_dependencies(test_runtime fixtures)
endif()
