#include "ops/operator.h"

#include <utility>

#include "base/text.h"

namespace dwell::ops {

using Use = Parameter::Use;

std::string Operator::signature() const {
  std::vector<std::string> parts;
  for (const Parameter& parameter : parameters) {
    const std::string own(parameter.name);
    parts.push_back(parameter.use == Use::kNamed ? own + "="
                                                 : (parameter.use == Use::kOptional ? "[" + own + "]" : own));
  }
  return std::string(name) + (parts.empty() ? "" : "(" + join(parts, ", ") + ")");
}

Operator composite(std::string_view name, std::string_view summary, std::vector<Parameter> parameters, Traits traits,
                   void (*check)(const Arguments&)) {
  traits.composite = true;
  const auto bind = [check](const Arguments& arguments) {
    if (check != nullptr) check(arguments);
    return Lower();
  };
  return {name, summary, std::move(parameters), bind, traits};
}

std::vector<Parameter> with_type(std::vector<Parameter> own) {
  own.push_back({"type", Use::kNamed, kTypeChoices, "", "The result's type, in place of the operator's own choice."});
  return own;
}

std::vector<Parameter> with_border(std::vector<Parameter> own) {
  own.push_back(
      {"border", Use::kNamed, "clamp|mirror|symmetric|wrap|constant", "clamp", "What lies outside the image."});
  own.push_back({"value", Use::kNamed, "number", "0", "The value of a constant border."});
  return with_type(std::move(own));
}

std::vector<Parameter> with_window(std::vector<Parameter> own) {
  own.push_back({"anchor", Use::kNamed, "[ax, ay] or [ax, ay, az]", "the middle",
                 "The place in the window that lies on the result."});
  return with_border(std::move(own));
}

std::vector<Parameter> rectangle_parameters() {
  return with_window({{"w", Use::kRequired, "whole number", "", "The window's width."},
                      {"h", Use::kOptional, "whole number", "w", "The window's height."},
                      {"z", Use::kNamed, "whole number", "1", "The window's depth, in slices."}});
}

}  // namespace dwell::ops
