#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/c/host_files.h"
#include "api/wasm/muster_wasm.h"
#include "lsp/server.h"
#include "native/platform.h"

using namespace muster;
using namespace muster::api;

namespace {

/// A server keeps its platform, so the host's files are replaced behind this.
struct EditorFiles final : Files {
  std::string identity_of(const std::string& path) const override {
    return present.identity_of(path);
  }
  Sort sort_of(const std::string& path) const override { return present.sort_of(path); }
  std::string read(const std::string& path, Span asked_at) const override {
    return present.read(path, asked_at);
  }
  std::vector<std::string> list(const std::string& folder) const override {
    return present.list(folder);
  }

  std::vector<std::string> search_path = native::platform().search_path;
  HostFiles present{search_path, nullptr, nullptr};
};

}  // namespace

struct muster_editor : Handle<0x4D754564> {
  std::shared_ptr<EditorFiles> files = std::make_shared<EditorFiles>();
  lsp::Server server{{files, files->search_path}};
  std::string replies;
};

muster_status muster_editor_open(muster_editor** editor, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_editor*& made = cleared(editor, "editor");
    made = new muster_editor;
  });
}

muster_status muster_editor_set_files(muster_editor* editor, const char* const* files,
                                      muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    EditorFiles& own = *present(editor, "editor").files;
    std::vector<std::string> texts = list_of(files);
    own.present = {own.search_path, nullptr, nullptr};
    for (size_t at = 0; at + 1 < texts.size(); at += 2)
      own.present.provide(texts[at], std::move(texts[at + 1]));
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
