#pragma once

#include "runtime/runtime.hpp"

// Vm::reload, between ticks: carries the playbacks of a program over to the timelines of the same names in another.

namespace tween::detail {

Result<ReloadReport> reload(Runtime& runtime, const Program& old, const Program& replacement);

}  // namespace tween::detail
