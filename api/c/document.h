#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "api/c/boundary.h"
#include "api/c/ruleset.h"
#include "services/analysis/variations.h"
#include "services/formats/output_format.h"

struct muster_document : muster::api::Handle<0x4D75446F> {
  std::vector<muster::OutputFormat> formats;
  std::function<std::string(muster::OutputFormat)> write;
  muster::api::DiagnosticList diagnostics;
  /// Only for a sweep, which `write` keeps.
  std::span<const muster::Results> runs;
  /// Only for a tuning that has a run. It takes the path of the mod, and keeps what it gives.
  std::function<const char*(const std::string&)> write_mod;
  std::array<muster::api::Lazy<std::string>, MUSTER_HTML + 1> written;
};

namespace muster::api {

muster_status make_document(muster_document** document, muster_error** error,
                            const std::function<void(muster_document&)>& fill);

/// To a host, what has gone wrong in some of the runs is a warning.
void add_troubles(muster_document& made, const RunTroubles& troubles);

}  // namespace muster::api
