#include "spelling.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "check/builtins.hpp"
#include "tween/text.hpp"

namespace tween {
namespace {

std::string listText(std::size_t count, const std::function<std::string(std::size_t)>& partText) {
  std::string text = "(";
  for (std::size_t i = 0; i < count; ++i) text.append(i == 0 ? "" : ", ").append(partText(i));
  return text + ")";
}

/// With the fewest decimals for which `readsBack` holds.
std::string decimalText(double number, int most, const std::function<bool(double)>& readsBack) {
  std::array<char, 400> text{};
  char* end = text.data();
  for (int digits = 0; digits <= most; ++digits) {
    end = std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed, digits).ptr;
    if (readsBack(readNumber({text.data(), end}).value_or(0))) break;
  }
  return {text.data(), end};
}

std::string percentText(float share) {
  return decimalText(double{share} * 100, 50, [&](double read) { return static_cast<float>(read / 100) == share; }) +
         "%";
}

}  // namespace

std::string numberText(float number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

std::string timeText(format::Flicks time) {
  constexpr auto kSecond = static_cast<double>(Time::kFlicksPerSecond);
  const auto flicks = static_cast<double>(time);
  return decimalText(flicks / kSecond, 12, [&](double read) { return std::round(read * kSecond) == flicks; }) + "s";
}

std::string tupleText(std::size_t count, const std::function<std::string(std::size_t)>& partText) {
  return count == 1 ? partText(0) : listText(count, partText);
}

std::string curveText(const format::Module& module, std::uint32_t index,
                      const std::function<std::string(format::Slot)>& slotText) {
  using format::CurveKind;
  const format::Curve& curve = module.curves[index];
  const auto numbers = [&] {
    return listText(curve.numbers.size(), [&](std::size_t i) { return slotText(curve.numbers[i]); });
  };
  const std::string name(describe(curve.kind).name);
  switch (curve.kind) {
    case CurveKind::kNamed: return std::string(check::kNamedEases[curve.a]);
    case CurveKind::kPower:
      if (curve.a < 2) return (curve.a == 0 ? "smoothStart" : "smoothStop") + numbers();
      [[fallthrough]];
    case CurveKind::kBack:
    case CurveKind::kElastic: return name + std::string(check::kDirections[curve.a]) + numbers();
    case CurveKind::kBezier:
    case CurveKind::kSpring: return name + numbers();
    case CurveKind::kSteps:
      return name + "(" + slotText(curve.numbers[0]) +
             (curve.a == 0 ? "" : ", " + std::string(check::kJumps[curve.a])) + ")";
    case CurveKind::kStops:
      return name + listText(curve.numbers.size() / 2, [&](std::size_t i) {
               return slotText(curve.numbers[2 * i + 1]) + " " +
                      percentText(module.constants[curve.numbers[2 * i].index()]);
             });
    case CurveKind::kCrossFade:
      return name + listText(2, [&](std::size_t i) { return curveText(module, i == 0 ? curve.a : curve.b, slotText); });
    case CurveKind::kParameter: return slotText(curve.numbers[0]);
    case CurveKind::kExtern: break;
  }
  return module.externEases[curve.a];
}

}  // namespace tween
