#include "compiler/check/glossary.h"

#include "compiler/check/cells.h"
#include "compiler/source/text.h"

namespace muster {

Glossary::Glossary(const Vocabulary& vocabulary)
    : names_{.calendar = vocabulary.program().calendar,
             .kinds = vocabulary.program().kinds,
             .formats = vocabulary.program().formats},
      vocabulary_(vocabulary, names_) {}

int32_t Glossary::read(std::string_view text, const Type& type, std::string_view what) const {
  if (find_bad_utf8(text)) throw Mistake(Code::Encoding, {}, "{} is not UTF-8 text.", what);
  const syntax::Name cell{plain_cell(text), {}};
  const std::scoped_lock lock(mutex_);
  if (type.base == Type::Base::Text && !vocabulary_.knows_text(cell.text)) {
    if (type.range.optional && (is_blank(cell) || cell.text == "none")) return ir::kNone;
    throw Mistake(Code::UnknownName, {},
                  "{} has to be a text that the rules mention, and '{}' is not one.", what,
                  cell.text);
  }
  return read_value(vocabulary_, cell, type, what);
}

std::string Glossary::describe(const Type& type) const {
  const std::scoped_lock lock(mutex_);
  return vocabulary_.describe_fully(type);
}

ir::Format Glossary::format_of(const Type& type) const {
  const std::scoped_lock lock(mutex_);
  const int32_t format = vocabulary_.format_of(type);
  return names_.formats[format];
}

Type Glossary::narrowed(Type type) const {
  if (type.base == Type::Base::Text) type.range.high = vocabulary_.text_count() - 1;
  return type;
}

}  // namespace muster
