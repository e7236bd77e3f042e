# On its own, this folder builds against an installed rigbake.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.20)
    project(embed_bullet CXX)
    find_package(rigbake REQUIRED COMPONENTS bullet)
endif()

add_executable(embed_bullet main.cpp)
target_link_libraries(embed_bullet PRIVATE rigbake::bullet)
set_target_properties(embed_bullet PROPERTIES CXX_STANDARD 17)

if(RIGBAKE_TESTS)
    add_test(NAME Sample.EmbedBullet
             COMMAND sh -c "\"$0\" bake \"$1\" --ragdoll -o ragdoll.rbk --quiet && \"$2\" ragdoll.rbk" $<TARGET_FILE:rigbake>
                     ${PROJECT_SOURCE_DIR}/samples/character.glb $<TARGET_FILE:embed_bullet>)
    set_tests_properties(Sample.EmbedBullet PROPERTIES PASS_REGULAR_EXPRESSION "after [1-9][0-9]* thuds the hips lie 0.[1-3] m")
endif()
