#pragma once

#include <malloc.h>

#include <fstream>
#include <string>

namespace rigbake::test {

/// How far the process's memory has risen since this was made.
class PeakMemory {
public:
    PeakMemory() {
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << "5";  // restarts the peak
        before_ = status_megabytes("VmRSS:");
    }

    double added_megabytes() const { return status_megabytes("VmHWM:") - before_; }

private:
    static double status_megabytes(const std::string& key) {
        std::ifstream status("/proc/self/status");
        double kilobytes = 0;
        for (std::string word; status >> word;) {
            if (word == key) status >> kilobytes;
        }
        return kilobytes / 1024;
    }

    double before_ = 0;
};

}  // namespace rigbake::test
