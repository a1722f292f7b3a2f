#pragma once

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

/// The name of the ease with this code: "quadOut".
std::string_view namedEaseName(std::uint32_t code);

}  // namespace tween::detail
