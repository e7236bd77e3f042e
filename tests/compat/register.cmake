# Each folder here is a release: its C program is built against today's runtime, and its promises are checked.
file(GLOB programs CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/play.c)
foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH folder)
    cmake_path(GET folder FILENAME release)
    add_executable(compat_${release} ${program})
    set_target_properties(compat_${release} PROPERTIES C_STANDARD 99)
    target_link_libraries(compat_${release} PRIVATE rigbake::runtime)
    add_test(NAME Compatibility.KeepsThePromisesOf${release}
             COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_LIST_DIR}/compat.py check ${folder} ${PROJECT_BINARY_DIR})
endforeach()
