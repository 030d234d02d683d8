#pragma once

#include <map>
#include <optional>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Works out each declaration when it is first needed, so that their order in a file never matters.
template <class Result>
class Memo {
 public:
  const Result& get(const syntax::Declaration& declaration, Diagnostics& diagnostics,
                    const auto& build) {
    const auto [entry, is_new] = entries_.try_emplace(&declaration);
    Entry& known = entry->second;
    if (is_new) {
      diagnostics.attempt([&] { known.result.emplace(build()); });
      known.finished = true;
    }
    if (!known.finished) {
      throw Mistake(Code::Circular, declaration.name.span, "'{}' depends on itself.",
                    declaration.name.text);
    }
    if (!known.result) throw Mistake::already_reported();
    return *known.result;
  }

 private:
  struct Entry {
    bool finished = false;
    std::optional<Result> result;
  };

  std::map<const syntax::Declaration*, Entry> entries_;
};

}  // namespace muster
