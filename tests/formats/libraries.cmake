target_link_libraries(${name} PRIVATE rigbake_gltf rigbake_fbx rigbake_bvh rigbake_svg ZLIB::ZLIB)
