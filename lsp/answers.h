// What a document knows, in the protocol's terms.
#pragma once

#include <optional>
#include <string>

#include "services/editor/document.h"
#include "services/formats/json.h"

namespace muster::lsp {

Json diagnostics_of(const editor::Document& document);
/// For a request such as "hover". Gives nothing if Muster does not do that.
std::optional<Json> answer(editor::Document& document, const std::string& request,
                           const Json& parameters);

}  // namespace muster::lsp
