#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gltf/targets.hpp"

namespace tweenc::gltf {

/// How a key is reached from the one before.
enum class Arrival : std::uint8_t { kHold, kLinear, kStep, kCubic };

struct Key {
  using Numbers = std::array<float, 4>;

  double seconds = 0;
  Numbers value{};
  Arrival arrival = Arrival::kHold;
  /// The Bézier control points of a cubic arrival.
  std::array<Numbers, 2> controls{};
};

/// The sampler's times, increasing.
std::vector<double> readTimes(Document& document, const tinygltf::AnimationSampler& sampler);

/// Keys from 0 to `length` seconds that give the sampler's values, without those in the middle of a hold. There
/// is one list, or with `isForAllWeights` one for each morph target.
std::vector<std::vector<Key>> readKeys(Document& document, const tinygltf::AnimationSampler& sampler,
                                       const Target& target, bool isForAllWeights, double length);

}  // namespace tweenc::gltf
