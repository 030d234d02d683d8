// What a document knows, in the protocol's terms.
#pragma once

#include <optional>
#include <string>

#include "lsp/places.h"
#include "services/editor/document.h"
#include "services/formats/json.h"

namespace muster::lsp {

Json diagnostics_of(const editor::Document& document, const UriFinder& uri_for);
/// For a request such as "hover". Gives nothing if Muster does not do that.
std::optional<Json> answer(editor::Document& document, const std::string& request,
                           const Json& parameters, const UriFinder& uri_for);

}  // namespace muster::lsp
