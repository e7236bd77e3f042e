target_link_libraries(${name} PRIVATE rigbake::bullet)
