#include "tools/lsp/server.h"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <system_error>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "tools/lsp/document.h"
#include "tools/lsp/places.h"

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

/// Nothing at the end of the input, or if the framing is lost.
std::optional<std::string> read_message(std::istream& input) {
  size_t length = 0;
  for (std::string header; std::getline(input, header) && !trimmed(header).empty();) {
    const std::string_view value = trimmed(std::string_view(header).substr(header.find(':') + 1));
    if (lower_case(header).starts_with("content-length:"))
      std::from_chars(value.begin(), value.end(), length);
  }
  if (length == 0 || length > 4 * limits::kTextBytes) return std::nullopt;
  std::string body(length, '\0');
  return input.read(body.data(), std::ssize(body)) ? std::optional(body) : std::nullopt;
}

class Server {
 public:
  explicit Server(const Connection& connection) : connection_(&connection) {}

  bool serve() {
    while (const auto body = read_message(*connection_->input)) {
      Json message;
      try {
        Sources sources;
        message = parse_json(sources, sources.add("", *body), "a message");
      } catch (const Mistake& mistake) {
        send({{"id", nullptr}, {"error", {{"code", kParseError}, {"message", mistake.what()}}}});
      }
      if (!message.contains("method")) continue;
      if (message["method"] == "exit") break;
      respond_to(message);
    }
    return is_shut_down_;
  }

 private:
  struct Open {
    std::string text;
    Json version;
    std::unique_ptr<Document> document;
  };

  void send(Json message) const {
    message["jsonrpc"] = "2.0";
    const std::string body = json_line(message);
    connection_->write(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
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
    } catch (const std::system_error&) {
      throw;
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
      is_shut_down_ |= method == "shutdown";
      if (!is_shut_down_) refresh_all();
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
    return document == nullptr ? Json() : ask(*document, action, parameters);
  }

  static Json ask(Document& document, const std::string& action, const Json& parameters) {
    if (action == "completion") return document.completions(parameters.at("position"));
    if (action == "definition") return document.definitions(parameters.at("position"));
    if (action == "hover") return document.hover(parameters.at("position"));
    if (action == "documentSymbol") return document.outline();
    if (action == "formatting") return document.formatting();
    throw UnknownMethod();
  }

  void refresh(const std::string& uri) {
    Library library = connection_->open_library();
    for (const auto& [other, file] : open_) library.provide(path_of(other), file.text);
    Open& file = open_.at(uri);
    file.document =
        std::make_unique<Document>(std::move(library), path_of(uri), file.document.get());
    send({{"method", "textDocument/publishDiagnostics"},
          {"params",
           {{"uri", uri},
            {"version", file.version},
            {"diagnostics", file.document->diagnostics()}}}});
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

  const Connection* connection_;
  std::map<std::string, Open> open_;
  bool is_shut_down_ = false;
};

}  // namespace

bool serve(const Connection& connection) { return Server(connection).serve(); }

}  // namespace muster::lsp
