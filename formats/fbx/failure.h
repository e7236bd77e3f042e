#pragma once

#include <string>
#include <utility>

#include "formats/base/code.h"

namespace rigbake::fbx {

/// A fault that ends the reading of a file. It never leaves `read_fbx`, which makes an error of it.
struct Failure {
    Code code;
    std::string place;
    std::string message;
    uint32_t line = 0;
};

[[noreturn]] inline void fail(Code code, std::string place, std::string message, uint32_t line = 0) {
    throw Failure{code, std::move(place), std::move(message), line};
}

}  // namespace rigbake::fbx
