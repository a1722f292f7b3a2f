#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "tween/ease.hpp"
#include "tween/time.hpp"

namespace tween {

/// The host's own id for something that is animated.
using Entity = std::uint64_t;

/// The types of the language. The numbers are fixed.
enum class Type : std::uint8_t { kFloat, kVec2, kVec3, kVec4, kColor, kQuat, kTime, kEase, kEntity };

/// The type's name in the language: "vec2".
std::string_view nameOf(Type type);

/// What a parameter is given. Numbers fit any parameter of their width; one number stands for all parts, three make an
/// opaque colour, and a quat is normalised for you. For a time, one number is seconds, to a float's seven digits.
class Value {
 public:
  Value() = default;
  Value(double x) : numbers_{static_cast<float>(x)} {}
  Value(double x, double y) : type_(Type::kVec2), width_(2), numbers_{static_cast<float>(x), static_cast<float>(y)} {}
  Value(double x, double y, double z)
      : type_(Type::kVec3), width_(3), numbers_{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)} {}
  Value(double x, double y, double z, double w)
      : type_(Type::kVec4),
        width_(4),
        numbers_{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)} {}
  Value(Ease ease) : type_(Type::kEase), width_(0), ease_(std::move(ease)) {}

  /// One to four numbers. Any other count gives a value that every call refuses.
  static Value fromNumbers(std::span<const float> numbers);
  static Value fromEntity(Entity entity);
  static Value fromTime(Time time);

  /// Numbers are kFloat to kVec4, by their count.
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::span<const float> numbers() const { return {numbers_.data(), width_}; }
  [[nodiscard]] const Ease& ease() const { return ease_; }
  [[nodiscard]] Entity entity() const { return whole_; }
  [[nodiscard]] Time time() const;

 private:
  Type type_ = Type::kFloat;
  std::uint8_t width_ = 1;
  std::array<float, 4> numbers_{};
  std::uint64_t whole_ = 0;
  Ease ease_;
};

/// A value for a parameter: by name, or without one by position. The name is only read during the call.
struct Argument {
  Argument(Value given) : value(std::move(given)) {}
  Argument(double number) : value(number) {}
  Argument(std::string_view parameter, Value given) : name(parameter), value(std::move(given)) {}

  std::string_view name;
  Value value;
};

}  // namespace tween
