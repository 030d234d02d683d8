#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "services/rules/platform.h"

namespace muster::lsp {

/// The Language Server Protocol, less the framing of its messages. It never waits.
class Server {
 public:
  explicit Server(Platform platform);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Takes the JSON of one message, and gives that of each to be sent in return.
  std::vector<std::string> receive(std::string_view message);
  bool is_shut_down() const;
  bool has_exited() const;

 private:
  class Conversation;

  std::unique_ptr<Conversation> conversation_;
};

}  // namespace muster::lsp
