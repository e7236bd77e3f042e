find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME samples.character COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/check_character.py)
endif()
