#include "compiler/compose/lost_declarations.h"

#include <algorithm>
#include <cctype>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if (code >= 0x80 || byte == '_' || std::isalnum(code) != 0) {
      words.back() += byte;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || std::isdigit(word.front() & 0x7F) != 0;
  });
  return words;
}

}  // namespace

LostDeclarations::LostDeclarations(const Sources& sources, const std::vector<Span>& lost)
    : sources_(&sources), is_total_(lost.size() >= limits::kSyntaxErrors) {
  for (const Span declaration : lost) {
    const std::string_view text = sources.text(declaration);
    std::vector<std::string> words = words_in(text);
    if (!words.empty() && words.front() == "change") words.erase(words.begin());
    if (words.empty() ||
        is_among(words.front(), {"test", "measure", "assumed", "briefing", "start", "stop"}))
      continue;
    is_total_ |= is_among(words.front(), {"muster", "ruleset", "mod", "import", "sides", "phases",
                                          "play", "turns", "rate"});
    if (is_among(words.front(), {"rule", "action", "define", "require", "assume", "policy"})) {
      // These give a meaning only to their own name, and to a rule's group.
      const auto group = std::ranges::find(words, "part");
      if (words.end() - group > 2) words_.insert(group[2]);
      words.resize(std::min<size_t>(words.size(), 2));
    }
    words_.insert(words.begin() + 1, words.end());
  }
  std::erase_if(words_, [](const std::string& word) {
    return is_among(word, {"of", "to", "by", "and", "or", "one", "yes", "no", "if", "in", "is",
                           "number", "turn"});
  });
}

bool LostDeclarations::may_explain(const Diagnostic& diagnostic, const Ruleset& ruleset) const {
  if (diagnostic.severity == Diagnostic::Severity::Warning || diagnostic.span.file < 0) return true;
  const auto holder =
      std::ranges::find_if(ruleset.declarations, [&](const syntax::Declaration& each) {
        return each.span.file == diagnostic.span.file && each.span.begin <= diagnostic.span.begin &&
               diagnostic.span.end <= each.span.end;
      });
  const bool is_about_a_name =
      diagnostic.code == Code::UnknownName || diagnostic.code == Code::StaleChange;
  const std::string_view text = sources_->text(
      is_about_a_name || holder == ruleset.declarations.end() ? diagnostic.span : holder->span);
  return std::ranges::any_of(words_in(text),
                             [&](const std::string& word) { return words_.contains(word); });
}

}  // namespace muster
