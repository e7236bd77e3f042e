#pragma once

#include <map>

#include "tests/project/consumer.h"

namespace rigbake::test {

/// A folder of small assets with a manifest, and builds of it.
struct Project : Scratch {
    explicit Project(const std::string& manifest = R"({"assets": [{"each": "art/**"}]})") {
        write("rigbake.json", manifest);
    }

    /// A clip whose root stands at this height, so that different heights bake to different bytes.
    void add_clip(const std::string& name, int height) const {
        write(name,
              "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 2 Yposition Zrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n"
              "MOTION\nFrames: 2\nFrame Time: 0.04\n" +
                  std::to_string(height) + " 0\n0 30\n");
    }

    Outcome build(std::vector<std::string> flags = {}) const {
        flags.insert(flags.begin(), "build");
        return run_rigbake(flags, path());
    }

    /// One field of each asset in the JSON report, by output.
    std::map<std::string, std::string> built(std::vector<std::string> flags = {}, const char* field = "status") const {
        flags.emplace_back("--json");
        const Value report = build(flags).json();
        std::map<std::string, std::string> values;
        for (const Value& asset : report["assets"].items()) values[asset["output"].text()] = asset[field].text();
        return values;
    }

    /// Whether `output` holds what `bake` makes of these arguments.
    testing::AssertionResult holds(const std::string& output, std::vector<std::string> arguments) const {
        const Scratch other;
        arguments.insert(arguments.begin(), {"bake", "-o", other / "a.rbk"});
        const Outcome baked = run_rigbake(arguments, path());
        if (baked.exit_code != 0) return succeeded(baked);
        return testing::AssertionResult(read_file(other / "a.rbk") == read_file(*this / output))
               << output << " is not what bake makes";
    }
};

using Statuses = std::map<std::string, std::string>;

}  // namespace rigbake::test
