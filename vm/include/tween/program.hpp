#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tween/result.hpp"
#include "tween/time.hpp"
#include "tween/value.hpp"

// Names and spans that these classes return last as long as any Program or Timeline of the same bytecode. A NUL
// follows each name, here and wherever else the VM returns one.

namespace tween {

namespace detail {
struct ProgramData;
struct TimelineData;
}  // namespace detail

struct FieldInfo {
  std::string_view component;  ///< "Transform", or the name of an extern property.
  std::string_view field;      ///< "x".
  std::string_view name;       ///< "Transform.x". For an extern property of one number, just the property's name.
  float defaultValue = 0;
  bool isExtern = false;
  std::string_view entity;  ///< In a timeline's list: the entity parameter, or empty for the entity played on.
};

struct PropertyInfo {
  std::string_view name;
  Type type = Type::kFloat;
  std::vector<std::size_t> fields;  ///< Indices into Program::fields().
};

struct ParameterInfo {
  std::string_view name;
  Type type = Type::kFloat;
  std::optional<Value> defaultValue;
  /// A time that the timeline's shape depends on. A play can give it only its default.
  bool isFixed = false;
};

struct LabelInfo {
  std::string_view name;
  Time time;
};

/// One timeline of a program, which it keeps alive. Immutable, so any thread may use it. Its times are those for the
/// defaults of its parameters.
class Timeline {
 public:
  /// No timeline: it describes nothing, and playing it is an error.
  Timeline() = default;
  explicit operator bool() const;

  [[nodiscard]] std::string_view name() const;
  /// Over all cycles; Time::forever() if endless.
  [[nodiscard]] Time length() const;
  /// Time::forever() if the body ends in `times forever`.
  [[nodiscard]] Time cycleLength() const;
  /// 1 for `once`; kForever if it repeats without end.
  [[nodiscard]] std::int64_t cycles() const;
  [[nodiscard]] bool pingPong() const;
  [[nodiscard]] bool additive() const;
  /// Empty if it has none.
  [[nodiscard]] std::string_view channel() const;

  [[nodiscard]] std::span<const ParameterInfo> parameters() const;
  /// The fields that it drives: entity by entity, each in the order of declaration.
  [[nodiscard]] std::span<const FieldInfo> fields() const;
  /// The place of a field such as "Transform.x" in fields().
  [[nodiscard]] std::optional<std::size_t> fieldIndex(std::string_view name, std::string_view entity = {}) const;
  /// The names of the events that it can fire, sorted.
  [[nodiscard]] std::span<const std::string_view> events() const;
  [[nodiscard]] std::span<const LabelInfo> labels() const;
  /// When each top-level group begins, within a cycle.
  [[nodiscard]] std::span<const Time> groups() const;

  friend bool operator==(const Timeline&, const Timeline&) = default;

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::TimelineData> data_;
};

/// Verified bytecode. Copies share it, and a Vm keeps it alive while it plays. Immutable, so any thread may use it.
class Program {
 public:
  /// A program with nothing in it.
  Program() = default;

  /// Copies and verifies a `.twb`. Whatever it accepts is safe to play.
  static Result<Program> load(std::span<const std::uint8_t> bytes);
  static Result<Program> load(std::span<const std::byte> bytes);

  /// Those of imported files first, then the file's own, in source order.
  [[nodiscard]] std::vector<Timeline> timelines() const;
  /// These three give a false Timeline if there is none; playing it is an error that says what was asked for.
  [[nodiscard]] Timeline timelineAt(std::size_t index) const;
  [[nodiscard]] Timeline timeline(std::string_view name) const;
  /// The timeline of that name, else the first whose name contains `part`, ignoring the case of letters.
  [[nodiscard]] Timeline findTimeline(std::string_view part) const;

  /// All that the source declares, whether a timeline uses it or not.
  [[nodiscard]] std::span<const FieldInfo> fields() const;
  [[nodiscard]] std::span<const PropertyInfo> properties() const;
  [[nodiscard]] std::span<const std::string_view> externEases() const;

  [[nodiscard]] std::span<const std::uint8_t> bytes() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::ProgramData> data_;
};

}  // namespace tween
