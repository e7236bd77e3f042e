// Names that an exporter or a download site has changed on the way.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace rigbake {

/// Gives partners to those of `wanted` that have none, where two names differ only in Unicode form, in punctuation
/// ("Bip01 Head", "Bip01_Head"; "thigh.L", "thighL") or in a number added at the end ("Hips", "Hips_01"). A spelling
/// that fits several names of either list pairs nothing.
void pair_loosely(std::span<const std::string> wanted, std::span<const std::string> offered,
                  std::string (*bare_name)(std::string_view), std::vector<uint32_t>& partners);

}  // namespace rigbake
