#include "check/model.hpp"

#include <cmath>

namespace tween::check {

const char* brokenEaseRule(format::CurveKind kind, std::uint32_t variant, std::size_t place, float number) {
  const auto unless = [](bool holds, const char* rule) { return holds ? nullptr : rule; };
  switch (kind) {
    case format::CurveKind::kPower: return unless(number > 0, "the power must be above 0");
    case format::CurveKind::kElastic:
      return place == 0 ? unless(number >= 1, "the amplitude must be at least 1")
                        : unless(number > 0, "the period must be above 0");
    case format::CurveKind::kBezier:
      return unless(place % 2 == 1 || (number >= 0 && number <= 1), "x1 and x2 must be between 0 and 1");
    case format::CurveKind::kSpring:
      return unless(number >= 0 && number < 1, "the bounce must be at least 0 and below 1");
    case format::CurveKind::kSteps:
      // Floats count no further.
      if (number < 1 || number > 16777216 || number != std::round(number)) {
        return "the count must be a whole number from 1 to 16777216";
      }
      return unless(static_cast<format::Jump>(variant) != format::Jump::kNone || number >= 2,
                    "the count must be at least 2 with jumpNone");
    default: return nullptr;
  }
}

Model::Model() {
  for (std::uint32_t code = 0; code < format::kNamedEaseCount; ++code) eases.push_back({.a = code});
}

std::string fieldName(const format::Module& module, std::uint32_t field) {
  const std::uint32_t component = module.fields[field].component;
  const auto inComponent = [&](std::size_t other) {
    return other < module.fields.size() && module.fields[other].component == component;
  };
  const bool isAlone = module.components[component].isExtern && !inComponent(field - 1) && !inComponent(field + 1);
  return module.components[component].name + (isAlone ? "" : "." + module.fields[field].name);
}

}  // namespace tween::check
