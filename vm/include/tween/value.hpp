#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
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

namespace detail {
template <class T>
concept MadeOfFloats = (sizeof(T) == 8 &&
                        requires(float f) {
                          T{f, f};
                        }) ||
                       (sizeof(T) == 12 &&
                        requires(float f) {
                          T{f, f, f};
                        }) ||
                       (sizeof(T) == 16 && requires(float f) {
                         T{f, f, f, f};
                       });
/// Some vectors of integers can be made of floats too.
template <class T>
concept HasOtherX = requires {
  &T::x;
}
&&!std::is_same_v<decltype(T::x), float>;
template <class T>
concept HasXyzw = requires(T it) {
  it.x + it.y + it.z + it.w;
};
}  // namespace detail

/// A struct of two to four floats and nothing else: glm::vec2, ImVec4, your own.
template <class T>
concept FloatVector = std::is_class_v<T> && std::is_trivially_copyable_v<T> && !std::is_convertible_v<T, double> &&
                      detail::MadeOfFloats<T> && !detail::HasOtherX<T>;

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
  template <FloatVector Vector>
  Value(const Vector& vector) : Value(fromNumbers(std::bit_cast<std::array<float, sizeof(Vector) / 4>>(vector))) {
    // Some quats have their w first.
    if constexpr (detail::HasXyzw<Vector>) numbers_ = {vector.x, vector.y, vector.z, vector.w};
  }
  template <std::same_as<Time> Exactly>
  Value(Exactly time) : Value(fromTime(time)) {}
  template <class Rep, class Period>
  Value(std::chrono::duration<Rep, Period> duration) : Value(fromTime(duration)) {}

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
  Argument(double x, double y) : value(x, y) {}
  Argument(double x, double y, double z) : value(x, y, z) {}
  Argument(double x, double y, double z, double w) : value(x, y, z, w) {}
  /// A vector, a time or an ease.
  template <class T>
  requires(std::is_class_v<T> && !std::is_same_v<T, Argument> && !std::is_convertible_v<T, double> &&
           std::is_convertible_v<const T&, Value>) Argument(const T& given)
      : value(given) {}
  Argument(std::string_view parameter, Value given) : name(parameter), value(std::move(given)) {}
  Argument(const char* parameter, Value given)
      : name(parameter != nullptr ? parameter : "(null)"), value(std::move(given)) {}
  Argument(std::nullptr_t, Value) = delete;

  std::string_view name;
  Value value;
};

}  // namespace tween
