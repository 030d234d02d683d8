#include "lsp/server.h"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <stdexcept>
#include <system_error>

#include "lsp/answers.h"
#include "lsp/places.h"

namespace muster::lsp {
namespace {

/// The protocol's own numbers.
enum Failure : int32_t {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kNoSuchMethod = -32601,
  kBadParameters = -32602,
  kNotInitialised = -32002,
  kRequestFailed = -32803
};

class Refusal : public std::runtime_error {
 public:
  Refusal(Failure failure, const char* why) : std::runtime_error(why), code(failure) {}

  Failure code;
};

Refusal unknown_method() { return {kNoSuchMethod, "Muster does not do this."}; }

Json failure(Failure code, const char* why) {
  return {{"error", {{"code", code}, {"message", why}}}};
}

Json introduction() {
  return {{"serverInfo", {{"name", "muster"}, {"version", MUSTER_VERSION}}},
          {"capabilities",
           {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
            {"completionProvider", {{"triggerCharacters", {"."}}}},
            {"definitionProvider", true},
            {"hoverProvider", true},
            {"documentSymbolProvider", true},
            {"documentFormattingProvider", true}}}};
}

bool offers_to_watch_files(const Json& parameters) {
  const Json::json_pointer offer(
      "/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration");
  return parameters.contains(offer) && parameters.at(offer) == true;
}

/// A roster can change in a spreadsheet while its ruleset stays open in the editor.
Json request_to_watch_files() {
  const Json watcher{{"globPattern", "**/*.{rules,csv,tsv,md}"}};
  const Json registration{{"id", "files"},
                          {"method", "workspace/didChangeWatchedFiles"},
                          {"registerOptions", {{"watchers", Json::array({watcher})}}}};
  return {{"id", "watch"},
          {"method", "client/registerCapability"},
          {"params", {{"registrations", Json::array({registration})}}}};
}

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
      respond(nullptr, failure(kParseError, mistake.what()));
      return std::exchange(outgoing_, {});
    }
    if (message.contains("method") && message["method"].is_string()) {
      has_exited = message["method"] == "exit";
      if (!has_exited) respond_to(message);
    } else if (!message.contains("result") && !message.contains("error")) {
      respond(message.contains("id") ? message["id"] : Json(),
              failure(kInvalidRequest, "A message needs the name of a method."));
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

  void respond(const Json& id, Json response) {
    response["id"] = id;
    send(std::move(response));
  }

  void respond_to(const Json& message) {
    Json response;
    try {
      response = {
          {"result", handle(message.at("method"), message.value("params", Json::object()))}};
    } catch (const Refusal& refusal) {
      response = failure(refusal.code, refusal.what());
    } catch (const Json::exception& error) {
      response = failure(kBadParameters, error.what());
    } catch (const std::exception& error) {
      response = failure(kRequestFailed, error.what());
    }
    if (message.contains("id")) respond(message["id"], std::move(response));
  }

  Json handle(const std::string& method, const Json& parameters) {
    if (is_shut_down) throw Refusal(kInvalidRequest, "The server has been shut down.");
    if (method == "initialize") {
      if (std::exchange(is_initialised_, true))
        throw Refusal(kInvalidRequest, "The server has been initialised already.");
      may_ask_to_watch_ = offers_to_watch_files(parameters);
      return introduction();
    }
    if (!is_initialised_) throw Refusal(kNotInitialised, "'initialize' has to come first.");
    if (method == "initialized") {
      if (std::exchange(may_ask_to_watch_, false)) send(request_to_watch_files());
      return nullptr;
    }
    if (method == "shutdown" || method == "workspace/didChangeWatchedFiles") {
      is_shut_down |= method == "shutdown";
      if (!is_shut_down) refresh_all();
      return nullptr;
    }
    if (!method.starts_with("textDocument/")) throw unknown_method();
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
      refresh_users_of(uri, action != "didChange");
      return nullptr;
    }
    Document* document = open_.contains(uri) ? open_[uri].document.get() : nullptr;
    if (document == nullptr) return nullptr;
    if (std::optional<Json> found = answer(*document, action, parameters, uris_for(uri)))
      return std::move(*found);
    throw unknown_method();
  }

  /// A client may compare URIs as texts, so an open file keeps the one that it was opened by.
  UriFinder uris_for(const std::string& asker) const {
    return [this, asker](const std::string& path) {
      const std::string identity = platform_.files->identity_of(path);
      const auto is_it = [&](const std::string& uri) {
        return platform_.files->identity_of(path_of(uri)) == identity;
      };
      if (is_it(asker)) return asker;
      for (const auto& [uri, file] : open_) {
        if (is_it(uri)) return uri;
      }
      return uri_of(path);
    };
  }

  void refresh(const std::string& uri) {
    Library library = platform_.library();
    for (const auto& [other, file] : open_) library.provide(path_of(other), file.text);
    Open& file = open_.at(uri);
    // One file can be open by two URIs, with two texts.
    library.provide(path_of(uri), file.text);
    file.document =
        std::make_unique<Document>(std::move(library), path_of(uri), file.document.get());
    send({{"method", "textDocument/publishDiagnostics"},
          {"params",
           {{"uri", uri},
            {"version", file.version},
            {"diagnostics", diagnostics_of(*file.document, uris_for(uri))}}}});
  }

  void refresh_users_of(const std::string& uri, bool may_be_new) {
    if (open_.contains(uri)) refresh(uri);
    for (const auto& [other, file] : open_) {
      if (other == uri || !file.document) continue;
      const std::string path = path_of(uri);
      if (file.document->reads(path) || (may_be_new && file.document->could_read(path)))
        refresh(other);
    }
  }

  void refresh_all() {
    for (const auto& [uri, file] : open_) refresh(uri);
  }

  Platform platform_;
  bool is_initialised_ = false;
  bool may_ask_to_watch_ = false;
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
