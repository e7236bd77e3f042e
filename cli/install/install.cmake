# `cmake --install` and CPack. Included from cli/CMakeLists.txt.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(made ${PROJECT_BINARY_DIR}/generated)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rigbake)
set(data_folder ${CMAKE_INSTALL_DATADIR}/rigbake)

add_executable(rigbake::rigbake ALIAS rigbake)
install(TARGETS rigbake rigbake_runtime rigbake_runtime_shared EXPORT rigbake)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/formats/runtime/include/ TYPE INCLUDE)
install(EXPORT rigbake NAMESPACE rigbake:: FILE rigbakeTargets.cmake DESTINATION ${config_folder})
add_custom_target(installed_parts ALL DEPENDS rigbake rigbake_runtime rigbake_runtime_shared)

write_basic_package_version_file(${made}/rigbakeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${here}/rigbakeConfig.cmake ${made}/rigbakeConfigVersion.cmake ${here}/rigbake_add_assets.cmake
        DESTINATION ${config_folder})

# Relative to the .pc file, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${here}/rigbake.pc.in ${made}/rigbake.pc @ONLY)
install(FILES ${made}/rigbake.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# What the tool prints about itself, installed as `folder`/`name`.
function(install_generated what name folder)
    if(CMAKE_CROSSCOMPILING)
        return()
    endif()
    add_custom_command(OUTPUT ${made}/${what}/${name} COMMAND rigbake generate ${what} -o ${made}/${what}/${name}
                       DEPENDS rigbake VERBATIM)
    add_custom_target(generate_${what} DEPENDS ${made}/${what}/${name})
    add_dependencies(installed_parts generate_${what})
    install(FILES ${made}/${what}/${name} DESTINATION ${folder})
endfunction()
install_generated(man rigbake.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_generated(bash rigbake ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_generated(zsh _rigbake ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install_generated(fish rigbake.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install_generated(recipe-schema recipe.schema.json ${data_folder})
install_generated(manifest-schema manifest.schema.json ${data_folder})
install_generated(scenario-schema scenario.schema.json ${data_folder})

install(DIRECTORY ${here}/bazel ${PROJECT_SOURCE_DIR}/formats/runtime/shaders DESTINATION ${data_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples TYPE DOC
        PATTERN .rigbake EXCLUDE PATTERN baked EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME rigbake-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The rigbake authors")
set(CPACK_PACKAGE_DESCRIPTION "Turns glTF, FBX, BVH and SVG files into one file that a small C runtime plays in place.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libbullet-dev)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
