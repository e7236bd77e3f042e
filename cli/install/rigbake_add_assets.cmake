# rigbake_add_assets(TARGET [ALL] SOURCES file... [OUTPUT_FOLDER folder] [OPTIONS flag...])
#
# Bakes each source or recipe file into OUTPUT_FOLDER (by default the current binary folder), at its own relative path
# with .rbk for an extension. An asset is baked again when the tool or any file that it read changes.
# Sets TARGET_OUTPUTS to the list of .rbk files.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(rigbake_add_assets target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "OUTPUT_FOLDER" "SOURCES;OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "usage: rigbake_add_assets(TARGET [ALL] SOURCES file... [OUTPUT_FOLDER folder] [OPTIONS flag...])")
    endif()
    if(NOT TARGET rigbake::rigbake)
        message(FATAL_ERROR "rigbake_add_assets needs the rigbake program; put it on the path, or set RIGBAKE_PROGRAM")
    endif()
    cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR ${arg_OUTPUT_FOLDER} OUTPUT_VARIABLE folder)

    set(outputs)
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
        string(REGEX REPLACE "^(\\.\\./)+" "" name "${name}")
        cmake_path(REPLACE_EXTENSION name LAST_ONLY .rbk)
        set(output "${folder}/${name}")
        if(output IN_LIST outputs)
            message(FATAL_ERROR "rigbake_add_assets: two sources would be baked to ${output}; rename one")
        endif()
        list(APPEND outputs "${output}")
        add_custom_command(
            OUTPUT "${output}"
            COMMAND rigbake::rigbake bake "${source}" -o "${output}" --depfile "${output}.d" --quiet
                    --allow-read "${CMAKE_SOURCE_DIR}" ${arg_OPTIONS}
            DEPENDS "${source}" rigbake::rigbake
            DEPFILE "${output}.d"
            COMMENT "Baking ${name}"
            VERBATIM)
    endforeach()

    if(arg_ALL)
        add_custom_target(${target} ALL DEPENDS ${outputs})
    else()
        add_custom_target(${target} DEPENDS ${outputs})
    endif()
    set(${target}_OUTPUTS "${outputs}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
