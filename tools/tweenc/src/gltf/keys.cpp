#include "gltf/keys.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "gltf/accessor.hpp"
#include "support/format.hpp"
#include "tween/time.hpp"

namespace tweenc::gltf {
namespace {

constexpr double kMaxSeconds = 100 * 24 * 60 * 60;
// Keys this far apart are sure to fall on different flicks.
constexpr double kLeastGap = 2.0 / tween::Time::kFlicksPerSecond;

/// 0.1 for the float nearest to it, so that a key falls on the moment that its author typed.
double asDecimal(float number) { return parseNumber(exact(number)).value_or(number); }

Arrival arrivalOf(const std::string& interpolation) {
  if (interpolation == "LINEAR") return Arrival::kLinear;
  if (interpolation == "STEP") return Arrival::kStep;
  if (interpolation == "CUBICSPLINE") return Arrival::kCubic;
  throw BadModel("'" + interpolation + "' is not an interpolation of glTF 2.0");
}

/// A Hermite span is the Bézier curve whose control points lie a third of the way along its tangents.
Key::Numbers alongTangent(Key::Numbers point, const Key::Numbers& tangent, double seconds) {
  for (std::size_t part = 0; part < point.size(); ++part) {
    const double moved = point[part] + tangent[part] * seconds / 3;
    if (std::abs(moved) > std::numeric_limits<float>::max()) throw BadModel("a tangent is too large");
    point[part] = static_cast<float>(moved);
  }
  return point;
}

void append(std::vector<Key>& keys, Key key) {
  const Key::Numbers& before = keys.back().value;
  const bool curved = key.arrival == Arrival::kCubic && (key.controls[0] != before || key.controls[1] != before);
  if (key.value == before && !curved) key.arrival = Arrival::kHold;
  if (key.arrival == Arrival::kHold && key.seconds < keys.back().seconds + kLeastGap) return;
  if (key.arrival == Arrival::kHold && keys.size() > 1 && keys.back().arrival == Arrival::kHold) keys.pop_back();
  keys.push_back(key);
}

/// A cubic key is three elements: the tangent that arrives, the value, and the tangent that leaves.
std::size_t elementsOf(Arrival arrival) { return arrival == Arrival::kCubic ? 3 : 1; }

template <class Element>
std::vector<Key> makeKeys(const std::vector<double>& times, Element element, Arrival arrival, const Target& target,
                          double length) {
  const std::size_t perKey = elementsOf(arrival);
  std::vector<Key> keys{{.value = element(perKey / 2)}};
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::size_t at = i * perKey + perKey / 2;
    Key key{.seconds = times[i], .value = element(at), .arrival = i == 0 ? Arrival::kHold : arrival};
    if (target.isRotation() && key.value == Key::Numbers{}) {
      throw BadModel("key " + std::to_string(i) + " is all zeros, which is no rotation");
    }
    if (key.arrival == Arrival::kCubic) {
      const double span = times[i] - times[i - 1];
      key.controls = {alongTangent(element(at - 3), element(at - 2), span),
                      alongTangent(key.value, element(at - 1), -span)};
    }
    append(keys, key);
  }
  // Driving the field to the clip's end keeps its value in a crossfade, and against other writers.
  append(keys, {.seconds = length, .value = keys.back().value});
  return keys;
}

}  // namespace

std::vector<double> readTimes(Document& document, const tinygltf::AnimationSampler& sampler) {
  const std::vector<float> input = readAccessor(document, sampler.input, 1);
  if (input.front() < 0) throw BadModel("its first key is at a negative time");
  if (!std::is_sorted(input.begin(), input.end())) throw BadModel("the times of its keys must increase");
  if (input.back() > kMaxSeconds) throw BadModel("it is longer than the limit of 100 days");
  std::vector<double> times;
  times.reserve(input.size());
  // glTF forbids two keys at one time, but exporters write them to mean a jump.
  for (const float time : input)
    times.push_back(std::max(asDecimal(time), times.empty() ? 0 : times.back() + kLeastGap));
  return times;
}

std::vector<std::vector<Key>> readKeys(Document& document, const tinygltf::AnimationSampler& sampler,
                                       const Target& target, bool isForAllWeights, double length) {
  const Arrival arrival = arrivalOf(sampler.interpolation);
  const std::vector<double> times = readTimes(document, sampler);
  const std::vector<float> output = readAccessor(document, sampler.output, target.width);
  const std::size_t count = output.size() / target.width;
  const std::size_t needed = times.size() * elementsOf(arrival);
  if (isForAllWeights ? count % needed != 0 : count != needed) {
    throw BadModel("its " + std::to_string(times.size()) + " keys need " + std::to_string(needed) + " values" +
                   (isForAllWeights ? " for each morph target" : "") + ", but it has " + std::to_string(count));
  }
  std::vector<std::vector<Key>> lists(count / needed);
  for (std::size_t list = 0; list < lists.size(); ++list) {
    const auto element = [&](std::size_t index) {
      Key::Numbers numbers{};
      std::copy_n(&output[(index * lists.size() + list) * target.width], target.width, numbers.begin());
      return numbers;
    };
    lists[list] = makeKeys(times, element, arrival, target, length);
  }
  return lists;
}

}  // namespace tweenc::gltf
