// The one layer over libn4m that the C++ worker, the R binding and the MEX function share.
// It is all headers, so that each of them compiles as a single unit.
#pragma once

#include <link.h>

#include "manifest.hpp"
#include "unlisted.hpp"

namespace n4m {

// `target` is a manifest id, "opls" or "interval_select".
inline std::unique_ptr<Method> open_method(const std::string& target, const Params& params, int threads) {
    if (target == "opls") return std::make_unique<Opls>(params, threads);
    if (target == "interval_select") return std::make_unique<IntervalSelect>(params, threads);
    const ManifestEntry entry(target);
    if (entry.info.kind == abi::PROCEDURE) return std::make_unique<Procedure>(entry, params, threads);
    return std::make_unique<Estimator>(entry, params, threads);
}

// The loaded build's version and flags, and under "library" the file that the loader really opened.
inline std::map<std::string, std::string> describe_library() {
    const std::string version = abi::get_version_string();
    std::string build = abi::get_build_info();
    build.erase(0, build.find_first_not_of(" \n"));
    link_map* origin = nullptr;
    if (dlinfo(abi::library(), RTLD_DI_LINKMAP, &origin))
        throw std::runtime_error("cannot tell which file libn4m was loaded from");
    return {{"library", origin->l_name}, {"libn4m", version}, {"build_info", build}};
}

}  // namespace n4m
