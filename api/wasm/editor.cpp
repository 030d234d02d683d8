#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/c/boundary.h"
#include "api/wasm/muster_wasm.h"
#include "lsp/server.h"
#include "native/platform.h"

using namespace muster;
using namespace muster::api;

struct muster_editor : Handle<0x4D754564> {
  lsp::Server server{native::platform()};
  std::string replies;
};

muster_status muster_editor_open(muster_editor** editor, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_editor*& made = cleared(editor, "editor");
    made = new muster_editor;
  });
}

muster_status muster_editor_receive(muster_editor* editor, const char* message, const char** json,
                                    muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    const char*& given = cleared(json, "json");
    const auto replies = present(editor, "editor").server.receive(text_of(message, "message"));
    editor->replies = fmt::format("[{}]", fmt::join(replies, ","));
    given = editor->replies.c_str();
  });
}

void muster_editor_free(muster_editor* editor) { free_handle(editor); }
