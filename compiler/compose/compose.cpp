#include "compiler/compose/compose.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <functional>

#include "compiler/compose/aliases.h"
#include "compiler/compose/draft.h"
#include "compiler/compose/lost_declarations.h"
#include "compiler/compose/overrides.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/effort.h"

namespace muster {
namespace {

using Document = Library::Document;

void admit_options(const Request& request, Allowance& allowance) {
  for (const auto* options :
       {&request.settings, &request.rosters, &request.events, &request.facts, &request.choices}) {
    for (const std::string& option : *options)
      allowance.admit_text("the options", option + "\n", {});
  }
  for (const std::string& ask : request.asks) allowance.admit_text("--ask", ask + "\n", {});
  allowance.admit_text("--given", request.given, {});
}

class Composer {
 public:
  Composer(Library& library, Diagnostics& diagnostics, References& references)
      : library_(&library),
        diagnostics_(&diagnostics),
        references_(&references),
        draft_(library, in_draft_, references) {
    ruleset_.is_checkable = true;
  }

  /// Told of the draft once the options have been applied.
  std::function<void(Draft&)> inspect;

  Ruleset compose(const Request& request) {
    admit_options(request, library_->allowance = {});
    diagnostics_->attempt([&] {
      const Document& root = library_->open({request.ruleset, {}});
      ruleset_.title = root.syntax.title
                           ? root.syntax.title
                           : syntax::Name{std::filesystem::path(root.path).stem().string(), {}};
      ruleset_.start = {root.text.file, 0, 0};
      if (request.keeps_references) references_->follow(root.text.file);
      ruleset_.tests = root.syntax.tests;
      gather(root, {}, false);
      const std::vector<Entry*> base = order_;
      for (const std::string& mod : request.mods) {
        diagnostics_->attempt([&] { gather_mod(mod, base); });
      }
    });
    const bool lacks_a_file = diagnostics_->has_errors();
    apply_aliases();
    for (const Entry& entry : entries_) {
      for (const Diagnostic& problem : entry.document->problems) {
        diagnostics_->add(problem);
        ruleset_.is_checkable &= problem.code != Code::Encoding;
      }
      std::ranges::copy(entry.document->syntax.broken, std::back_inserter(ruleset_.lost));
    }
    const LostDeclarations losses(library_->sources(), ruleset_.lost);
    ruleset_.is_checkable &= !lacks_a_file && !losses.is_total();
    if (!ruleset_.is_checkable) return std::move(ruleset_);

    const bool was_whole = ruleset_.lost.empty();
    for (const Entry* entry : order_) {
      if (entry->layer.is_mod || entry == &entries_.front())
        ruleset_.own_files.insert(entry->document->text.file);
      draft_.apply(entry->layer, entry->document->syntax.declarations);
    }
    const Layer command_line{.title = "the command line", .is_final = true};
    draft_.apply(command_line, read_overrides(request, library_->sources(), *diagnostics_));
    if (inspect) inspect(draft_);
    const Layer test{
        .title = "the test", .access = entries_.front().layer.access, .is_final = true};
    if (request.test) draft_.apply(test, ruleset_.tests.at(*request.test).givens);
    draft_.finish(ruleset_);
    for (const Diagnostic& problem : in_draft_.sorted()) {
      if (was_whole || !losses.may_explain(problem, ruleset_)) diagnostics_->add(problem);
      ruleset_.is_checkable &=
          problem.code != Code::Conflict && problem.span.file >= 0 &&
          std::ranges::count(entries_, problem.span.file,
                             [](const Entry& entry) { return entry.document->text.file; }) > 0 &&
          problem.code != Code::MissingFile && problem.code != Code::OutOfReach;
    }
    // An option that could not be read is missed wherever it would have applied.
    ruleset_.is_checkable &= !diagnostics_->has_errors() || !ruleset_.lost.empty();
    return std::move(ruleset_);
  }

 private:
  struct Entry {
    const Document* document;
    Layer layer;
    /// Itself and all that it uses.
    std::set<const Entry*> parts;
    bool complete = false;
  };

  Entry* find(const std::string& path) {
    const auto found =
        std::ranges::find(entries_, path, [](const Entry& entry) { return entry.document->path; });
    return found == entries_.end() ? nullptr : &*found;
  }

  static void rest_on(Layer& layer, const Layer& lower) {
    layer.below.insert(&lower);
    layer.below.insert(lower.below.begin(), lower.below.end());
  }

  /// Puts a file in the order, after what it uses.
  Entry& gather(const Document& document, const FileAccess& opener, bool as_mod) {
    const syntax::File& file = document.syntax;
    const std::string title =
        file.title ? file.title.text : std::filesystem::path(document.path).stem().string();
    Entry& entry = entries_.emplace_back(
        Entry{&document, {title, library_->access_of(document, opener), file.is_mod || as_mod}});
    entry.parts = {&entry};
    uses_ += file.uses.size() + file.follows.size();
    if (uses_ > limits::kDeclarations) {
      throw Abandoned({Code::Limit,
                       {document.text.file, 0, 0},
                       "With this file, the rules import others more than {} times.",
                       with_commas(limits::kDeclarations)});
    }
    ++depth_;
    for (const syntax::Use& use : file.uses) {
      diagnostics_->attempt([&] { gather_use(entry, use, as_mod); });
    }
    --depth_;
    for (const syntax::Name& followed : file.follows) {
      diagnostics_->attempt([&] {
        const auto path = library_->find(followed, entry.layer.access);
        if (const Entry* other = find(path)) {
          rest_on(entry.layer, other->layer);
        } else {
          awaited_.emplace(path, followed.span);
        }
      });
    }
    entry.complete = true;
    order_.push_back(&entry);
    return entry;
  }

  void gather_use(Entry& user, const syntax::Use& use, bool as_mod) {
    Entry* used = find(library_->find(use.path, user.layer.access));
    if (used != nullptr && !used->complete) {
      throw Mistake(Code::Circular, use.path.span,
                    "\"{}\" cannot build on \"{}\", because that builds on it.", user.layer.title,
                    used->layer.title);
    }
    if (used == nullptr && as_mod && use.is_target) {
      throw Mistake(Code::WrongMod, use.path.span,
                    "This mod is for '{}', and \"{}\" does not build on that.", use.path.text,
                    ruleset_.title.text);
    }
    if (depth_ > limits::kImportDepth) {
      throw Mistake(Code::Limit, use.path.span, "Files build on each other more than {} deep here.",
                    limits::kImportDepth);
    }
    if (used == nullptr)
      used = &gather(library_->open(use.path, user.layer.access), user.layer.access, false);

    rest_on(user.layer, used->layer);
    user.parts.insert(used->parts.begin(), used->parts.end());
    if (!use.aliases.empty()) renamings_.emplace_back(&user, used, &use);
  }

  void apply_aliases() {
    std::map<const Entry*, Aliases> aliases;
    for (const auto& [user, used, use] : renamings_) {
      for (const syntax::Use::Alias& alias : use->aliases) {
        const auto find_owner = [&, system = used](const auto& has_it) {
          const auto found = std::ranges::find_if(order_, [&](const Entry* part) {
            return system->parts.contains(part) &&
                   has_it(aliases[part], part->document->syntax, alias.theirs.text);
          });
          return found == order_.end() ? nullptr : *found;
        };
        const Entry* owner = find_owner(std::mem_fn(&Aliases::has_phase)) == nullptr
                                 ? find_owner(std::mem_fn(&Aliases::declares))
                                 : nullptr;
        for (const Entry* other : order_) {
          // A neighbour that builds on the same file has to follow it. The importer has the new
          // name.
          const bool follows = other->parts.contains(owner) && !other->parts.contains(user);
          if (owner == nullptr && used->parts.contains(other))
            aliases[other].phases.push_back(alias);
          if (follows) aliases[other].rename(alias);
        }
      }
    }
    for (Entry* entry : order_) {
      const Aliases& own = aliases[entry];
      if (!own.names.empty()) entry->document = &library_->renamed(*entry->document, own.names);
      if (!own.phases.empty()) ruleset_.phase_aliases[entry->document->text.file] = own.phases;
    }
  }

  void gather_mod(const std::string& name, const std::vector<Entry*>& base) {
    const Document& document = library_->open({name, {}});
    if (find(document.path) != nullptr) {
      throw Mistake(Code::WrongMod, {}, "'{}' is part of these rules already.", name);
    }
    if (const auto follower = awaited_.find(document.path); follower != awaited_.end()) {
      throw Mistake(Code::WrongMod, follower->second,
                    "This mod follows '{}', so that one has to be given first.", name);
    }
    const size_t first_new = order_.size();
    FileAccess from_user;
    from_user.already_read.reserve(order_.size());
    for (const Entry* lower : order_)
      from_user.already_read.push_back(library_->files().identity_of(lower->document->path));
    gather(document, from_user, true);
    for (size_t at = first_new; at < order_.size(); ++at) {
      if (!order_[at]->layer.is_mod) continue;
      for (const Entry* lower : base) {
        if (!lower->layer.is_mod) rest_on(order_[at]->layer, lower->layer);
      }
    }
  }

  Library* library_;
  Diagnostics* diagnostics_;
  References* references_;
  Diagnostics in_draft_;
  Draft draft_;
  Ruleset ruleset_;
  std::deque<Entry> entries_;
  std::vector<Entry*> order_;
  /// Who uses whom under other names, the innermost first.
  std::vector<std::tuple<const Entry*, const Entry*, const syntax::Use*>> renamings_;
  size_t depth_ = 0;
  size_t uses_ = 0;
  /// Mods that an earlier one says it follows.
  std::map<std::string, Span> awaited_;
};

}  // namespace

Ruleset compose(const Request& request, Library& library, Diagnostics& diagnostics,
                References& references) {
  return Composer(library, diagnostics, references).compose(request);
}

std::vector<std::optional<Part>> find_parts(const Request& request, Library& library,
                                            const std::vector<Span>& names) {
  Diagnostics diagnostics;
  References references;
  const syntax::ParsingEffort effort;
  std::vector<std::optional<Part>> parts(names.size());
  Composer composer(library, diagnostics, references);
  composer.inspect = [&](Draft& draft) {
    std::ranges::transform(names, parts.begin(), [&](Span name) { return draft.find_part(name); });
  };
  try {
    composer.compose(request);
  } catch (const Abandoned& abandoned) {
    throw Mistake(abandoned.diagnostic.code, abandoned.diagnostic.span, "{}", abandoned.what());
  }
  return parts;
}

}  // namespace muster
