#include "format/serialize.hpp"

namespace tween::format {

std::vector<std::uint8_t> encode(const Module& module) {
  Writer writer;
  writer(module);
  return seal(kBytecodeEnvelope, writer.bytes());
}

Result<Module> decode(std::span<const std::uint8_t> bytes) {
  const auto contents = unseal(kBytecodeEnvelope, bytes);
  if (!contents) return contents.error();
  Module module;
  Reader reader(contents->bytes);
  reader(module);
  if (!reader.finished()) return Error(ErrorCode::kInvalidData, "the bytecode is damaged: it cannot be decoded");
  return module;
}

RegisterLayout layoutOf(const Timeline& timeline) {
  RegisterLayout layout;
  for (const Parameter& parameter : timeline.parameters) layout.reads += registersOf(parameter.value.type);
  layout.trackers = layout.reads + static_cast<std::uint32_t>(timeline.fields.size());
  layout.derived = layout.trackers;
  for (const Tracker& tracker : timeline.trackers) layout.derived += 3U * tracker.width;
  layout.count = layout.derived + static_cast<std::uint32_t>(timeline.derived.size());
  return layout;
}

}  // namespace tween::format
