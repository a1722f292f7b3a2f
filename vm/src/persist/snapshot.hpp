#pragma once

#include "runtime/runtime.hpp"

// Vm::save and Vm::restore for bytes, between ticks. snapshot_format.hpp has the format and its checks.

namespace tween::detail {

std::vector<std::uint8_t> save(Runtime& runtime);
Result<> restore(Runtime& runtime, std::span<const std::uint8_t> bytes, std::span<const Program> programs);

}  // namespace tween::detail
