#pragma once

#include "api/access.hpp"

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tween/ease.hpp"
#include "tween/value.hpp"

// The names that the language itself gives a meaning. A file's own names shadow them.

namespace tween::check {

#define TWEEN_EASE_NAME(name) std::string_view(#name),
/// In the order of their codes.
inline constexpr std::array kNamedEases{TWEEN_NAMED_EASES(TWEEN_EASE_NAME)};
#undef TWEEN_EASE_NAME

using detail::CssEase;
using detail::kCssEases;

/// The eases that need no arguments.
std::vector<std::string_view> builtinEaseNames();

/// What a play gives a timeline besides its arguments.
inline constexpr std::array<std::string_view, 2> kPlaceNames{"index", "count"};

struct Function {
  std::string_view name;
  std::string_view parameters;  ///< As the reference writes them.
  std::size_t fewest;           ///< Arguments.
  std::size_t most;
};
inline constexpr std::size_t kAnyNumber = ~std::size_t{0};

inline constexpr auto kValueFunctions = std::to_array<Function>({
    {"min", "a, b", 2, kAnyNumber},
    {"max", "a, b", 2, kAnyNumber},
    {"clamp", "value, low, high", 3, 3},
    {"abs", "value", 1, 1},
    {"floor", "value", 1, 1},
    {"round", "value", 1, 1},
    {"sqrt", "value", 1, 1},
    {"pow", "base, exponent", 2, 2},
    {"sin", "angle", 1, 1},
    {"cos", "angle", 1, 1},
    {"atan2", "y, x", 2, 2},
    {"mix", "a, b, weight", 3, 3},
    {"length", "vector", 1, 1},
    {"normalize", "vector", 1, 1},
    {"random", "low, high", 2, 2},
    {"quat", "x, y, z, w", 4, 4},
    {"axisAngle", "axis, angle", 2, 2},
    {"euler", "x, y, z", 3, 3},
});

inline constexpr auto kEaseFunctions = std::to_array<Function>({
    {"smoothStart", "n", 1, 1},
    {"smoothStop", "n", 1, 1},
    {"smoothStep", "n", 1, 1},
    {"crossFade", "A, B", 2, 2},
    {"bezier", "x1, y1, x2, y2", 4, 4},
    {"steps", "n[, jump]", 1, 2},
    {"spring", "bounce", 1, 1},
    {"linear", "0, 0.8 25%, 1", 2, kAnyNumber},
    {"backIn", "overshoot", 1, 1},
    {"backOut", "overshoot", 1, 1},
    {"backInOut", "overshoot", 1, 1},
    {"backOutIn", "overshoot", 1, 1},
    {"elasticIn", "amplitude[, period]", 1, 2},
    {"elasticOut", "amplitude[, period]", 1, 2},
    {"elasticInOut", "amplitude[, period]", 1, 2},
    {"elasticOutIn", "amplitude[, period]", 1, 2},
});

/// Null if there is none of that name.
const Function* findFunction(std::span<const Function> functions, std::string_view name);

/// In the order of format::Direction.
inline constexpr std::array<std::string_view, 4> kDirections{"In", "Out", "InOut", "OutIn"};
/// In the order of format::Jump.
inline constexpr std::array<std::string_view, 4> kJumps{"jumpEnd", "jumpNone", "jumpStart", "jumpBoth"};
/// In the order of Type.
inline constexpr std::array<std::string_view, 9> kTypeNames{"float", "vec2", "vec3", "vec4",  "color",
                                                            "quat",  "time", "ease", "entity"};

/// Our name for an ease as another library spells it: easeOutQuad, Ease.OutQuad, power1.out, ease-in-out.
std::optional<std::string> translateEaseName(std::string_view foreign);

}  // namespace tween::check
