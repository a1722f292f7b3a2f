#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "gltf/document.hpp"

namespace tweenc::gltf {

/// What an entity parameter stands for.
struct Subject {
  enum class Kind : std::uint8_t { kNode, kMaterial };
  Kind kind = Kind::kNode;
  std::size_t index = 0;

  /// "node" or "material".
  [[nodiscard]] std::string noun() const { return kind == Kind::kNode ? "node" : "material"; }
  /// Its JSON pointer.
  [[nodiscard]] std::string place() const { return "/" + noun() + "s/" + std::to_string(index); }
  friend auto operator<=>(const Subject&, const Subject&) = default;
};

/// What a channel can drive, in glTF's words and in the source's.
struct Target {
  Subject::Kind owner;
  std::string_view path;
  std::string_view property;
  int width;
  /// What it is unless the file says otherwise.
  std::array<float, 4> usual{};
  /// If it is not the prelude's: the component that is declared for it, with the fields r, g and b.
  std::string_view component{};

  [[nodiscard]] bool isRotation() const { return path == "rotation"; }
  /// Of a node's morph targets, which each have a field of their own.
  [[nodiscard]] bool isWeight() const { return width == 1; }
  [[nodiscard]] bool isTransform() const { return owner == Subject::Kind::kNode && !isWeight(); }
};

inline constexpr std::array<Target, 9> kTargets{{
    {Subject::Kind::kNode, "translation", "translate3D", 3},
    {Subject::Kind::kNode, "rotation", "rotate3D", 4, {0, 0, 0, 1}},
    {Subject::Kind::kNode, "scale", "scale3D", 3, {1, 1, 1}},
    {Subject::Kind::kNode, "weights", "Morph.w", 1},
    {Subject::Kind::kMaterial, "pbrMetallicRoughness/baseColorFactor", "color", 4, {1, 1, 1, 1}},
    {Subject::Kind::kMaterial, "emissiveFactor", "emissive", 3, {}, "Emissive"},
    {Subject::Kind::kMaterial, "extensions/KHR_materials_sheen/sheenColorFactor", "sheen", 3, {}, "Sheen"},
    {Subject::Kind::kMaterial,
     "extensions/KHR_materials_specular/specularColorFactor",
     "specular",
     3,
     {1, 1, 1},
     "Specular"},
    {Subject::Kind::kMaterial,
     "extensions/KHR_materials_volume/attenuationColor",
     "attenuation",
     3,
     {1, 1, 1},
     "Attenuation"},
}};

/// One property of one subject.
struct Aim {
  Subject subject;
  const Target* target = nullptr;
  /// Of a weight, if it is not all of them: its morph target.
  std::optional<std::size_t> weight{};

  // libc++ 16 has no <=> for an optional.
  friend bool operator<(const Aim& a, const Aim& b) {
    return std::tie(a.subject, a.target, a.weight) < std::tie(b.subject, b.target, b.weight);
  }
};

/// The KHR_animation_pointer of a channel, or nothing if it names its node and path in the plain way.
std::optional<std::string> pointerOf(const Document& document, std::size_t animation, std::size_t channel);
/// Nothing if it drives something that is not imported. Throws BadModel if its subject is not there.
std::optional<Aim> aimOf(const Document& document, std::size_t animation, std::size_t channel);
/// The value that it has while no clip drives it.
std::array<float, 4> restOf(const Document& document, const Aim& aim);

}  // namespace tweenc::gltf
