#pragma once

#include <string>

#include "services/tuning/tuning.h"

namespace muster {

/// A mod that gives the rules the values of the nearest run, and those of the request's own
/// settings and policies. It names the rules as they are found from `path`, and with no path does
/// not say what it is for. The tuning has to have a run. Throws `JobFailure` if no mod can say it.
std::string tuned_mod(const Tuning& tuning, const Files& files, const std::string& path);

}  // namespace muster
