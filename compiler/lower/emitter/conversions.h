// Taking a value from one type to another.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

Typed convert(Emitter& emitter, const Typed& given, const Type& type, Span span,
              std::string_view what);
/// With its words spelt as the type spells them, where only case or spaces differ.
Typed respelt(const Emitter& emitter, Typed value, const Type& type);
/// With a fault if it is none, or a word where a quantity is needed.
Typed demand_value(Emitter& emitter, const Typed& value, Span span, bool words_allowed = true);
/// Brings two values to one type that holds both.
std::pair<Typed, Typed> unify(Emitter& emitter, const Typed& a, const Typed& b, Span span);

/// Whether the value lies in one of the ranges.
ir::Value is_among(Emitter& emitter, ir::Value value, const std::vector<ir::Range>& ranges);
/// One row of bands, applied to a value.
ir::Value band(Emitter& emitter, const std::string& name, std::vector<ir::Bands::Band> bands,
               ir::Value value);

}  // namespace muster
