add_executable(walk_path walk_path.c)
target_link_libraries(walk_path PRIVATE rigbake::runtime $<$<NOT:$<C_COMPILER_ID:MSVC>>:m>)

if(RIGBAKE_TESTS)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH samples)
    add_test(NAME walk_path.bake COMMAND rigbake bake ${samples}/character.json ${samples}/patrol.json --no-meshes
                                         -o guard.rbk)
    set_tests_properties(walk_path.bake PROPERTIES FIXTURES_SETUP walk_path)
    # The walk covers 0.8 m a second, in two steps, and the path is 20.36 m long.
    add_test(NAME walk_path COMMAND walk_path guard.rbk)
    set_tests_properties(walk_path PROPERTIES FIXTURES_REQUIRED walk_path
                                              PASS_REGULAR_EXPRESSION "of 20.4 m in 25.[45] s and 51 steps")
endif()
