#pragma once

#include <vector>

#include "tween/vm.hpp"
#include "wire.hpp"

// The VM's values as items of a request or a reply. ../src/values.ts is the other side.

namespace tween::web {

/// -1 is kNoEntity.
Entity readEntity(Request& in);
void writeEntity(Reply& out, Entity entity);
/// Its high half, and then its low half.
Handle readHandle(Request& in);
void writeHandle(Reply& out, Handle handle);
/// By its name; empty for none.
Tag readTag(Request& in);
/// 0 for none, and infinity for kForever.
std::optional<std::int64_t> readTimes(Request& in);
/// Its name and its arguments.
Result<Ease> readEase(Request& in);
Result<Value> readValue(Request& in);
Result<std::vector<Argument>> readArguments(Request& in);
PlayOptions readPlayOptions(Request& in);

}  // namespace tween::web
