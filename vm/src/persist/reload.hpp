#pragma once

#include "runtime/runtime.hpp"

namespace tween::detail {

Result<ReloadReport> reload(Runtime& runtime, const Program& old, const Program& replacement);

}  // namespace tween::detail
