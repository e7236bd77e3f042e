# Fails if the catalogue has a code that no test saw raised.
#   cmake -DRIGBAKE=<program> -DFOLDER=<the record of raised_codes.h> -P raised_codes.cmake
execute_process(COMMAND ${RIGBAKE} validate --list-codes --json OUTPUT_VARIABLE catalogue COMMAND_ERROR_IS_FATAL ANY)
string(JSON count LENGTH "${catalogue}" codes)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
    string(JSON code GET "${catalogue}" codes ${index} code)
    if(NOT EXISTS ${FOLDER}/${code})
        message(SEND_ERROR "no test raised ${code}; see docs/testing.md")
    endif()
endforeach()
