#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include "tween/compiler.hpp"
#include "tween/program.hpp"
#include "tween/value.hpp"

namespace tween {

/// A value, time or ease in a Builder's statement. A number is seconds where a time is wanted. Text is one expression
/// of the language: "start + 10", "#f80", "quadOut", the name of a parameter.
class Expression {
 public:
  /// Not given.
  Expression() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Expression(Number number) : content_(static_cast<double>(number)) {}
  Expression(double x, double y) : content_(Value(x, y)) {}
  Expression(double x, double y, double z) : content_(Value(x, y, z)) {}
  Expression(double x, double y, double z, double w) : content_(Value(x, y, z, w)) {}
  Expression(Value value) : content_(std::move(value)) {}
  Expression(Ease ease) : content_(Value(std::move(ease))) {}
  Expression(Time time) : content_(Value::fromTime(time)) {}
  template <class Rep, class Period>
  Expression(std::chrono::duration<Rep, Period> duration) : Expression(Time(duration)) {}
  Expression(const char* text) : content_(std::string(text)) {}
  Expression(std::string_view text) : content_(std::string(text)) {}
  Expression(std::string text) : content_(std::move(text)) {}

  explicit operator bool() const { return content_.index() != 0; }

 private:
  friend class Builder;
  std::variant<std::monostate, double, Value, std::string> content_;
};

/// The arguments of `with spring(...)`: a period and perhaps a bounce, or the other three.
struct SpringClause {
  Expression period{};
  Expression bounce{};
  Expression stiffness{};
  Expression damping{};
  Expression mass{};
};

/// The language's clauses. Each statement takes those that it takes in text.
struct Clauses {
  /// Of a `run`, by name. A number here is never a time: pass a Time or a duration.
  std::vector<std::pair<std::string, Expression>> arguments{};
  /// The total of cycles, or kForever.
  std::optional<std::int64_t> times{};
  /// The language's `for`.
  Expression length{};
  Expression ease{};
  Expression from{};
  std::vector<Expression> via{};
  std::vector<Expression> through{};
  bool inOklab = false;
  Expression after{};
  /// The name of an entity parameter.
  std::string on{};
  bool premultiplied = false;
  /// The name of a property.
  std::string facing{};
  /// Puts `overlay` before the statement.
  bool overlay = false;
  /// In place of a length, which is then `{}`.
  SpringClause spring{};
  Expression velocity{};
  /// The value of a `to` names what it tracks.
  bool track = false;
};

/// How the fields of a property move together.
enum class PropertyKind : std::uint8_t { kPlain, kAngle, kColor, kQuat, kDiscrete };

/// Makes one timeline at run time. Each call stands for the statement or declaration of the same name, and the result
/// goes through the compiler, so it has the same instructions and errors as that text. No call fails: `build` and
/// `compile` report all that was wrong. A Builder is a plain value, and keeps a copy of whatever it is given.
class Builder {
 public:
  explicit Builder(std::string_view name = "unnamed");

  /// Fields, each with its default.
  Builder& component(std::string_view name, const std::vector<std::pair<std::string, float>>& fields);
  /// Fields as in "Widget.width".
  Builder& property(std::string_view name, const std::vector<std::string>& fields,
                    PropertyKind kind = PropertyKind::kPlain);
  /// Any declarations, as source text: imports, constants, externs, other timelines.
  Builder& declare(std::string_view source);
  Builder& parameter(std::string_view name, Type type, const Expression& defaultValue = {});

  /// `property` is a property's name, or one field as in "Health.fill".
  Builder& to(std::string_view property, const Expression& value, const Expression& length,
              const Clauses& clauses = {});
  Builder& adjust(std::string_view property, const Expression& value, const Expression& length,
                  const Clauses& clauses = {});
  Builder& set(std::string_view property, const Expression& value, const Clauses& clauses = {});
#pragma push_macro("emit")
#undef emit
  Builder& emit(std::string_view event, const Expression& value = {}, const Clauses& clauses = {});
  /// The same, for where Qt has made a macro of `emit`.
  Builder& emitEvent(std::string_view event, const Expression& value = {}, const Clauses& clauses = {}) {
    return emit(event, value, clauses);
  }
#pragma pop_macro("emit")
  Builder& step(const Expression& wait = {}, std::string_view event = {});
  /// Brings the other timeline along as it is now, with its declarations.
  Builder& run(const Builder& other, const Clauses& clauses = {});
  /// A timeline that was declared or imported.
  Builder& run(std::string_view timeline, const Clauses& clauses = {});
  Builder& label(std::string_view name);
  Builder& channel(std::string_view name);
  Builder& channel(std::string_view name, const Expression& fade);
  Builder& additive();
  Builder& overlay();
  Builder& takeOver();
  Builder& onComplete(std::string_view event);
  Builder& onCancel(std::string_view event);

  /// These three finish the timeline: adding anything after them is an error. Without one it plays once.
  Builder& once();
  /// `more` is the number of additional cycles.
  Builder& loop(std::int64_t more = kForever);
  Builder& pingPong(std::int64_t more = kForever);

  /// The timeline, ready to play. The error's message is the diagnostics, as tweenc would print them.
  [[nodiscard]] Result<Timeline> build(const CompileOptions& options = {"<builder>"}) const;
  /// For the bytecode, the warnings, or errors one by one.
  [[nodiscard]] Compilation compile(const CompileOptions& options = {"<builder>"}) const;
  /// As a `.tween` file.
  [[nodiscard]] std::string source() const;

 private:
  class Line;

  Builder& addStatement(const Line& line);
  Builder& addDeclaration(const Line& line);
  Builder& finish(std::string_view word, std::int64_t more);
  void keepErrors(const Line& line);
  void include(const std::string& declaration);
  [[nodiscard]] std::string timelineText() const;

  std::string name_;
  std::string parameters_;
  std::string body_;
  std::vector<std::string> declarations_;
  std::unordered_set<std::string> declared_;
  std::vector<Diagnostic> errors_;  // Those that the text cannot show.
  bool isFinished_ = false;
};

}  // namespace tween
