#pragma once

#include "runtime/runtime.hpp"

// Each link has the room that the host has asked for on its timeline. What the Vm's other parts set aside follows from
// all of those together.

namespace tween::detail {

Result<> reserve(Runtime& runtime, const Timeline& timeline, std::size_t count, const ReserveOptions& options);

}  // namespace tween::detail
