# Each folder with a CMakeLists.txt is a sample program.
file(GLOB sample_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(sample_list IN LISTS sample_lists)
    cmake_path(GET sample_list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
