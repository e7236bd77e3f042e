# Writes the header that gives tool_identity().
#   cmake -DLIST=<a file that names the sources> -DOUTPUT=<header> -P identity.cmake
file(STRINGS ${LIST} sources ENCODING UTF-8)
foreach(source IN LISTS sources)
    file(SHA1 ${source} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA1 identity "${hashes}")
file(WRITE ${OUTPUT} "#define RIGBAKE_IDENTITY \"${identity}\"\n")
