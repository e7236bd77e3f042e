# On its own, this folder builds against an installed rigbake.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.20)
    project(embed_cpp CXX)
    find_package(rigbake REQUIRED)
endif()

add_executable(embed_cpp main.cpp)
target_link_libraries(embed_cpp PRIVATE rigbake::runtime)
set_target_properties(embed_cpp PROPERTIES CXX_STANDARD 11)

if(RIGBAKE_TESTS)
    add_test(NAME Sample.EmbedCpp
             COMMAND sh -c "\"$0\" bake \"$1\" -o character.rbk --quiet && \"$2\" character.rbk" $<TARGET_FILE:rigbake>
                     ${PROJECT_SOURCE_DIR}/samples/character.json $<TARGET_FILE:embed_cpp>)
    # Two seconds at 0.8 m/s.
    set_tests_properties(Sample.EmbedCpp PROPERTIES PASS_REGULAR_EXPRESSION "walked 1.60 m, and stands 1.[45] m tall")
endif()
