#include "lsp/server.h"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <system_error>

#include "lsp/answers.h"
#include "lsp/places.h"

namespace muster::lsp {
namespace {

/// The protocol's own numbers.
enum Failure : int32_t {
  kParseError = -32700,
  kNoSuchMethod = -32601,
  kBadParameters = -32602,
  kRequestFailed = -32803
};

struct UnknownMethod : std::exception {};

using editor::Document;

}  // namespace

class Server::Conversation {
 public:
  explicit Conversation(Platform platform) : platform_(std::move(platform)) {}

  std::vector<std::string> receive(std::string_view body) {
    Json message;
    try {
      Sources sources;
      message = parse_json(sources, sources.add("", std::string(body)), "a message");
    } catch (const Mistake& mistake) {
      send({{"id", nullptr}, {"error", {{"code", kParseError}, {"message", mistake.what()}}}});
    }
    if (message.contains("method")) {
      has_exited = message["method"] == "exit";
      if (!has_exited) respond_to(message);
    }
    return std::exchange(outgoing_, {});
  }

  bool is_shut_down = false;
  bool has_exited = false;

 private:
  struct Open {
    std::string text;
    Json version;
    std::unique_ptr<Document> document;
  };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    outgoing_.push_back(json_line(message));
  }

  void respond_to(const Json& message) {
    const auto failure = [](Failure code, const char* why) {
      return Json{{"error", {{"code", code}, {"message", why}}}};
    };
    Json response;
    try {
      response = {
          {"result", handle(message.at("method"), message.value("params", Json::object()))}};
    } catch (const UnknownMethod&) {
      response = failure(kNoSuchMethod, "Muster does not do this.");
    } catch (const Json::exception& error) {
      response = failure(kBadParameters, error.what());
    } catch (const std::exception& error) {
      response = failure(kRequestFailed, error.what());
    }
    if (!message.contains("id")) return;
    response["id"] = message["id"];
    send(response);
  }

  Json handle(const std::string& method, const Json& parameters) {
    if (method == "initialize") {
      return {{"serverInfo", {{"name", "muster"}, {"version", MUSTER_VERSION}}},
              {"capabilities",
               {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
                {"completionProvider", {{"triggerCharacters", {"."}}}},
                {"definitionProvider", true},
                {"hoverProvider", true},
                {"documentSymbolProvider", true},
                {"documentFormattingProvider", true}}}};
    }
    if (method == "shutdown" || method == "workspace/didChangeWatchedFiles") {
      is_shut_down |= method == "shutdown";
      if (!is_shut_down) refresh_all();
      return nullptr;
    }
    if (!method.starts_with("textDocument/")) throw UnknownMethod();
    const std::string action = method.substr(method.find('/') + 1);
    const Json& about = parameters.at("textDocument");
    const std::string uri = about.at("uri");
    if (action.starts_with("did")) {
      if (action == "didOpen")
        open_[uri] = {about.at("text"), about.value("version", Json()), nullptr};
      if (action == "didChange" && open_.contains(uri) &&
          !parameters.at("contentChanges").empty()) {
        open_[uri].text = parameters.at("contentChanges").back().at("text");
        open_[uri].version = about.value("version", Json());
      }
      if (action == "didClose") {
        open_.erase(uri);
        send({{"method", "textDocument/publishDiagnostics"},
              {"params", {{"uri", uri}, {"diagnostics", Json::array()}}}});
      }
      refresh_users_of(uri);
      return nullptr;
    }
    Document* document = open_.contains(uri) ? open_[uri].document.get() : nullptr;
    if (document == nullptr) return nullptr;
    if (std::optional<Json> found = answer(*document, action, parameters)) return std::move(*found);
    throw UnknownMethod();
  }

  void refresh(const std::string& uri) {
    Library library = platform_.library();
    for (const auto& [other, file] : open_) library.provide(path_of(other), file.text);
    Open& file = open_.at(uri);
    file.document =
        std::make_unique<Document>(std::move(library), path_of(uri), file.document.get());
    send({{"method", "textDocument/publishDiagnostics"},
          {"params",
           {{"uri", uri},
            {"version", file.version},
            {"diagnostics", diagnostics_of(*file.document)}}}});
  }

  void refresh_users_of(const std::string& uri) {
    if (open_.contains(uri)) refresh(uri);
    for (const auto& [other, file] : open_) {
      if (other != uri && file.document && file.document->reads(path_of(uri))) refresh(other);
    }
  }

  void refresh_all() {
    for (const auto& [uri, file] : open_) refresh(uri);
  }

  Platform platform_;
  std::vector<std::string> outgoing_;
  std::map<std::string, Open> open_;
};

Server::Server(Platform platform)
    : conversation_(std::make_unique<Conversation>(std::move(platform))) {}
Server::~Server() = default;

std::vector<std::string> Server::receive(std::string_view message) {
  return conversation_->receive(message);
}
bool Server::is_shut_down() const { return conversation_->is_shut_down; }
bool Server::has_exited() const { return conversation_->has_exited; }

}  // namespace muster::lsp
