#include "gltf/targets.hpp"

#include <charconv>

namespace tweenc::gltf {
namespace {

/// Takes a prefix and the index after it off the front of a pointer.
std::optional<std::size_t> takeIndex(std::string_view& pointer, std::string_view prefix) {
  if (!pointer.starts_with(prefix)) return {};
  std::uint32_t index = 0;
  const auto [end, error] = std::from_chars(pointer.data() + prefix.size(), pointer.data() + pointer.size(), index);
  if (error != std::errc()) return {};
  pointer.remove_prefix(static_cast<std::size_t>(end - pointer.data()));
  return index;
}

std::optional<Aim> aimAt(std::string_view pointer) {
  const Subject::Kind kind = pointer.starts_with("/nodes/") ? Subject::Kind::kNode : Subject::Kind::kMaterial;
  const std::optional<std::size_t> index = takeIndex(pointer, "/" + Subject{kind}.noun() + "s/");
  if (!index) return {};
  const std::optional<std::size_t> weight = takeIndex(pointer, "/weights/");
  for (const Target& target : kTargets) {
    const bool matches = weight ? target.isWeight() && pointer.empty() : pointer == "/" + std::string(target.path);
    if (target.owner == kind && matches) return Aim{{kind, *index}, &target, weight};
  }
  return {};
}

}  // namespace

std::optional<std::string> pointerOf(const Document& document, std::size_t animation, std::size_t channel) {
  if (document.model().animations[animation].channels[channel].target_path != "pointer") return {};
  std::optional<std::string> pointer =
      document.textAt("/animations/" + std::to_string(animation) + "/channels/" + std::to_string(channel) +
                      "/target/extensions/KHR_animation_pointer/pointer");
  return pointer ? pointer : "";
}

std::optional<Aim> aimOf(const Document& document, std::size_t animation, std::size_t channel) {
  const tinygltf::AnimationChannel& it = document.model().animations[animation].channels[channel];
  const std::optional<Aim> aim =
      aimAt(pointerOf(document, animation, channel)
                .value_or("/nodes/" + std::to_string(it.target_node) + "/" + it.target_path));
  if (aim && !document.has(aim->subject.place()))
    throw BadModel("there is no " + aim->subject.noun() + " " + std::to_string(aim->subject.index));
  return aim;
}

std::array<float, 4> restOf(const Document& document, const Aim& aim) {
  const std::string subject = aim.subject.place();
  if (aim.target->isTransform() && document.has(subject + "/matrix"))
    throw BadModel(subject + " has a matrix, which glTF forbids in a node that is animated");
  std::string place = subject + "/" + std::string(aim.target->path);
  if (aim.weight && !document.has(place)) {
    const std::optional<float> mesh = document.numberAt(subject + "/mesh");
    if (mesh && *mesh >= 0 && *mesh < 0x1p24F)
      place = "/meshes/" + std::to_string(static_cast<int>(*mesh)) + "/weights";
  }
  std::array<float, 4> value = aim.target->usual;
  for (std::size_t part = 0; part < static_cast<std::size_t>(aim.target->width); ++part) {
    const std::optional<float> number = document.numberAt(place + "/" + std::to_string(aim.weight.value_or(part)));
    if (!number && !aim.weight && document.has(place))
      throw BadModel(place + " must be " + std::to_string(aim.target->width) + " numbers");
    value[part] = number.value_or(value[part]);
  }
  return value;
}

}  // namespace tweenc::gltf
