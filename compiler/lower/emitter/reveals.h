// What has been revealed, and whether it has been set again since.
//
// Each change to a secret is logged, and each read and each reveal notes how long the log was. A
// reveal covers a read, before or after it, if nothing between the two may have set the same thing.
#pragma once

#include <optional>
#include <vector>

#include "compiler/lower/emitter/scope.h"

namespace muster {

class Reveals {
 public:
  /// Something that a loop must not set, since a reveal from outside the loop is used inside it.
  struct Proviso {
    Holder holder;
    /// Where the outermost such loop starts in the log.
    size_t loop;
  };
  using Provisos = std::vector<Proviso>;

  /// What is revealed while this lasts is hidden again at its end.
  class Block {
   public:
    explicit Block(Reveals& reveals) : reveals_(&reveals), shown_(reveals.shown_.size()) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { reveals_->shown_.resize(shown_); }

   private:
    Reveals* reveals_;
    size_t shown_;
  };

  /// Lasts for as long as the body of a loop is being written.
  class Loop {
   public:
    explicit Loop(Reveals& reveals);
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    ~Loop();

   private:
    Reveals* reveals_;
  };

  /// Blocks of which only one runs, so that none sees what another sets.
  class Alternatives {
   public:
    explicit Alternatives(Reveals& reveals) : reveals_(&reveals), first_(reveals.now()) {}
    Alternatives(const Alternatives&) = delete;
    Alternatives& operator=(const Alternatives&) = delete;
    ~Alternatives() { mark(true); }

    void end_one() { mark(false); }

   private:
    void mark(bool counts);

    Reveals* reveals_;
    size_t first_;
  };

  size_t now() const { return log_.size(); }
  void add(const Holder& holder, ir::Value entity = {}) {
    shown_.push_back({holder, entity, now()});
  }
  /// Nothing if the secret is still one.
  std::optional<Provisos> cover(const Secret& secret) const;
  /// `leak` is thrown if one of them is later broken.
  void rely_on(const Provisos& provisos, const Mistake& leak);
  /// Gives the leak that this turns an earlier use into, if there is one.
  std::optional<Mistake> note_change(const Holder& holder);

 private:
  struct Shown {
    Holder holder;
    ir::Value entity;
    size_t at = 0;
  };
  struct Change {
    Holder holder;
    bool counts = true;
  };

  bool is_unchanged(const Holder& holder, size_t from, size_t to, Provisos& provisos) const;

  std::vector<Shown> shown_;
  std::vector<Change> log_;
  std::vector<size_t> loops_;
  std::vector<std::pair<Proviso, Mistake>> relied_on_;
};

}  // namespace muster
