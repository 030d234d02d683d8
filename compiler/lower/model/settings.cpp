#include "compiler/lower/model/settings.h"

#include "compiler/lower/model/model.h"

namespace muster {

const Constant& Settings::value(const syntax::Declaration& declaration) {
  return values_.get(declaration, model_.diagnostics, [&] {
    const auto& written = *declaration.as<syntax::Setting>();
    const Type type = written.type ? model_.types.resolve(written.type)
                                   : model_.types.declared_like(model_.constant(written.value).type,
                                                                written.value.span);
    const std::string what = "'" + declaration.name.text + "'";
    const Constant usual = model_.constant(written.value, &type, what);
    return written.chosen ? model_.constant(written.chosen, &type, what) : usual;
  });
}

}  // namespace muster
