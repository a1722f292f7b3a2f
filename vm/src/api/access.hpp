#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "format/bytecode.hpp"
#include "timeline/eases.hpp"
#include "tween/ease.hpp"
#include "tween/program.hpp"

// What the compiler may know of the VM's public classes.

namespace tween::detail {

const format::Module& moduleOf(const Program& program);

/// A copy of one of a module's curves, which must use no register.
Ease easeOf(const format::Module& module, std::uint32_t curve);

struct CssEase {
  std::string_view name;
  std::array<float, 4> bezier;
};
inline constexpr std::array<CssEase, 4> kCssEases{{{"cssEase", {0.25F, 0.1F, 0.25F, 1}},
                                                   {"cssEaseIn", {0.42F, 0, 1, 1}},
                                                   {"cssEaseOut", {0, 0, 0.58F, 1}},
                                                   {"cssEaseInOut", {0.42F, 0, 0.58F, 1}}}};

/// The name of the ease with this code: "quadOut".
std::string_view namedEaseName(std::uint32_t code);

}  // namespace tween::detail
