find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND AND RIGBAKE_WASM_CLANG AND RIGBAKE_WASM_LD)
    add_test(NAME preview.in_chromium COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/run.py)
    set_tests_properties(preview.in_chromium PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS project
                         ENVIRONMENT "RIGBAKE=$<TARGET_FILE:rigbake>;WASM_CLANG=${RIGBAKE_WASM_CLANG}")
endif()
