// As much of iconv as formats/base/encoding.cpp calls, over Windows' code pages.
#pragma once

#include <cstddef>

using iconv_t = struct CodePages*;

/// `to` is "UTF-8" or "UTF-16LE". Gives -1 for an encoding that this Windows lacks.
iconv_t iconv_open(const char* to, const char* from);
/// Converts whole characters up to the first that is invalid or cut short, or has no room.
size_t iconv(iconv_t pages, char** in, size_t* left, char** out, size_t* room);
int iconv_close(iconv_t pages);
