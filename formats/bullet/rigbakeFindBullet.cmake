# Defines rigbake::bullet_libraries if Bullet is installed. CMake's own module gives no target.
find_package(Bullet QUIET)
if(BULLET_FOUND AND NOT TARGET rigbake::bullet_libraries)
    add_library(rigbake::bullet_libraries INTERFACE IMPORTED GLOBAL)
    target_include_directories(rigbake::bullet_libraries INTERFACE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(rigbake::bullet_libraries INTERFACE ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY}
                                                              ${BULLET_MATH_LIBRARY})
endif()
