target_link_libraries(${name} PRIVATE rigbake_json)
