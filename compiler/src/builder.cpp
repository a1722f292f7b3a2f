// The builder writes source text and compiles that, so it cannot drift from the language. What it is given is checked
// to be just one name or one expression, so a name from a game's data cannot turn into other statements.

#include "tween/builder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "api/access.hpp"
#include "spelling.hpp"
#include "syntax/parser.hpp"
#include "syntax/unicode.hpp"
#include "tween/diagnose.hpp"
#include "tween/text.hpp"

namespace tween {
namespace {

using syntax::Fragment;
using syntax::quote;

bool isName(std::string_view text) { return !text.empty() && syntax::nameLength(text) == text.size(); }

bool isOneExpression(const std::string& text, Fragment fragment) {
  const Result<std::string> decoded = decodeText(text);
  if (!decoded) return false;
  syntax::Sources sources;
  syntax::Reporter reporter;
  const std::uint32_t file = sources.add("", *decoded);
  Arena arena;
  const std::optional<syntax::Expr> expr = syntax::parseFragment(sources, file, 0, fragment, arena, reporter);
  return expr && decoded->find_first_not_of(" \t", expr->span.end) == std::string::npos;
}

std::string easeText(const Ease& ease) {
  format::Module module;
  const std::uint32_t curve = detail::appendEase(module, ease);
  return curveText(module, curve, [&](format::Slot slot) { return numberText(module.constants[slot.index()]); });
}

}  // namespace

/// A statement or declaration as it is being written, with what is wrong in it.
class Builder::Line {
 public:
  enum class Role : std::uint8_t { kValue, kTime, kEase };

  explicit Line(std::string_view word = {}) : text_(word) {}

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool isValid() const { return faults_.empty(); }

  Line& add(std::string_view text) {
    text_.append(text);
    return *this;
  }

  Line& name(std::string_view text) {
    if (isName(text)) return add(text);
    return fault(text, quote(text) + " is not a name", "use letters, digits and _, and do not begin with a digit");
  }

  Line& property(std::string_view text) {
    const std::size_t dot = text.find('.');
    return dot == std::string_view::npos ? name(text) : name(text.substr(0, dot)).add(".").name(text.substr(dot + 1));
  }

  Line& expression(const Expression& given, Role role = Role::kValue) {
    if (const auto* one = std::get_if<double>(&given.content_)) return number(*one).add(role == Role::kTime ? "s" : "");
    if (const auto* typed = std::get_if<Value>(&given.content_)) return value(*typed);
    const auto* text = std::get_if<std::string>(&given.content_);
    if (text == nullptr) return fault("?", "a value is missing");
    if (isOneExpression(*text, role == Role::kEase ? Fragment::kEase : Fragment::kValue)) return add(*text);
    return fault(*text, quote(*text) + (role == Role::kEase ? " is not an ease" : " is not one expression"));
  }

  /// Nothing, if it is not given.
  Line& clause(std::string_view before, const Expression& given, Role role = Role::kValue) {
    return given ? add(before).expression(given, role) : *this;
  }

  /// Writes each item after `before` or a comma.
  template <class Items, class Write>
  Line& list(std::string_view before, const Items& items, const Write& write) {
    for (const auto& item : items) {
      add(std::exchange(before, ", "));
      write(item);
    }
    return *this;
  }

  /// Rounds the end to a flick, and not the length, so that it meets a statement that begins at that sum.
  Line& lengthAfter(const Expression& length, const Expression& after) {
    const double* const seconds = std::get_if<double>(&length.content_);
    const double* const begin = std::get_if<double>(&after.content_);
    if (seconds == nullptr || begin == nullptr || !(*seconds > 0 && *begin > 0 && *begin + *seconds < 1e7))
      return expression(length, Role::kTime);
    const Time meeting = Time(*begin + *seconds) - Time(*begin);
    return expression(meeting == Time(*seconds) ? length : Expression(meeting), Role::kTime);
  }

  /// `length` is that of `over`, for the statements that have one.
  Line& clauses(const Clauses& given, const Expression* length = nullptr) {
    const auto point = [&](const Expression& each) { expression(each); };
    clause(" from ", given.from).list(" via ", given.via, point).list(" through ", given.through, point);
    const bool hasSpring = spring(given.spring);
    const bool hasLength = length != nullptr && (*length || !hasSpring);
    if (hasLength) add(" over ").lengthAfter(*length, given.after).clause(" ", given.ease, Role::kEase);
    if (!hasLength && given.ease)
      fault("", hasSpring ? "a spring takes no ease" : "only 'to' and 'adjust' take an ease");
    clause(" velocity ", given.velocity);
    if (given.track && !text_.starts_with("to ")) fault("", "only 'to' can track");
    if (!given.arguments.empty() && !text_.starts_with("run ")) fault("", "only 'run' takes arguments");
    if (given.inOklab || given.premultiplied)
      add(given.inOklab ? " in oklab" : " in").add(given.premultiplied ? " premultiplied" : "");
    if (!given.facing.empty()) add(" facing ").property(given.facing);
    if (given.times) add(" times ").add(*given.times == kForever ? "forever" : std::to_string(*given.times));
    if (given.length) add(" for ").lengthAfter(given.length, given.after);
    clause(" after ", given.after, Role::kTime);
    if (!given.on.empty()) add(" on ").name(given.on);
    return given.overlay ? prefix("overlay ") : *this;
  }

  Line& fault(std::string_view text, std::string message, std::string fix = {}) {
    faults_.push_back({text_.size(), text.size(), std::move(message), std::move(fix)});
    return add(text);
  }

  void report(std::vector<Diagnostic>& errors) const {
    for (const Fault& each : faults_) {
      errors.push_back(errorAt({"", 1, text_}, each.offset, each.size, each.message, each.fix));
    }
  }

 private:
  struct Fault {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::string message;
    std::string fix;
  };

  Line& prefix(std::string_view text) {
    text_.insert(0, text);
    for (Fault& each : faults_) each.offset += text.size();
    return *this;
  }

  /// Whether there is one.
  bool spring(const SpringClause& given) {
    std::string before = " with spring(";
    const auto argument = [&](const char* label, const Expression& value, Role role = Role::kValue) {
      if (value) add(std::exchange(before, ", ")).add(label).expression(value, role);
    };
    argument("period: ", given.period, Role::kTime);
    argument("bounce: ", given.bounce);
    argument("stiffness: ", given.stiffness);
    argument("damping: ", given.damping);
    argument("mass: ", given.mass);
    if (before == ", ") add(")");
    return before == ", ";
  }

  Line& number(double given) {
    std::array<char, 32> digits{};
    const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), given).ptr);
    return std::isfinite(given) ? add(text) : fault(text, "this value is not finite in 32-bit floats");
  }

  /// With a float's few digits, as long as they come back to it by way of a double.
  Line& number(float given) {
    const std::string text = numberText(given);
    const double read = readNumber(text).value_or(0);
    return std::isfinite(given) && static_cast<float>(read) == given ? add(text) : number(double{given});
  }

  Line& value(const Value& given) {
    if (given.type() == Type::kEase) return add(easeText(given.ease()));
    if (given.type() == Type::kTime) return add(timeText(given.time().flicks()));
    if (given.type() == Type::kEntity) return fault("?", "an entity is given at each play", "name an entity parameter");
    if (given.numbers().empty()) return fault("?", "a value has one to four numbers");
    if (given.numbers().size() == 1) return number(given.numbers()[0]);
    return list("(", given.numbers(), [&](float part) { number(part); }).add(")");
  }

  std::string text_;
  std::vector<Fault> faults_;
};

Builder::Builder(std::string_view name) : name_(isName(name) ? name : "unnamed") {
  keepErrors(Line("timeline ").name(name));
}

void Builder::keepErrors(const Line& line) { line.report(errors_); }

void Builder::include(const std::string& declaration) {
  if (declared_.insert(declaration).second) declarations_.push_back(declaration);
}

Builder& Builder::addStatement(const Line& line) {
  keepErrors(line);
  if (line.isValid()) body_.append("  ").append(line.text()).append("\n");
  return *this;
}

Builder& Builder::addDeclaration(const Line& line) {
  keepErrors(line);
  if (isFinished_) keepErrors(Line().fault(line.text(), "nothing may be added to a finished timeline"));
  if (line.isValid() && !isFinished_) include(line.text());
  return *this;
}

Builder& Builder::component(std::string_view name, const std::vector<std::pair<std::string, float>>& fields) {
  Line line("component ");
  line.name(name).add(" {").list(
      " ", fields, [&](const auto& field) { line.name(field.first).add(" = ").expression(Value(field.second)); });
  return addDeclaration(line.add(" }"));
}

Builder& Builder::property(std::string_view name, const std::vector<std::string>& fields, PropertyKind kind) {
  constexpr std::array<std::string_view, 5> kForms{" = (", " = angle(", " = color(", " = quat(", " = discrete("};
  Line line("property ");
  line.name(name).add(kForms.at(static_cast<std::size_t>(kind)));
  line.list("", fields, [&](const std::string& field) { line.property(field); });
  return addDeclaration(line.add(")"));
}

Builder& Builder::declare(std::string_view source) {
  const Result<std::string> text = decodeText(source);
  return addDeclaration(text ? Line(*text)
                             : Line().fault("", std::string("cannot read this text: ") + text.error().message()));
}

Builder& Builder::parameter(std::string_view name, Type type, const Expression& defaultValue) {
  Line line;
  line.name(name).add(": ").add(nameOf(type));
  line.clause(" = ", defaultValue, type == Type::kTime ? Line::Role::kTime : Line::Role::kValue);
  if (isFinished_ || !line.isValid()) return addDeclaration(line);
  parameters_.append(parameters_.empty() ? "" : ", ").append(line.text());
  return *this;
}

Builder& Builder::to(std::string_view property, const Expression& value, const Expression& length,
                     const Clauses& clauses) {
  return addStatement(
      Line("to ").property(property).add(clauses.track ? " track " : " ").expression(value).clauses(clauses, &length));
}

Builder& Builder::adjust(std::string_view property, const Expression& value, const Expression& length,
                         const Clauses& clauses) {
  return addStatement(Line("adjust ").property(property).add(" ").expression(value).clauses(clauses, &length));
}

Builder& Builder::set(std::string_view property, const Expression& value, const Clauses& clauses) {
  return addStatement(Line("set ").property(property).add(" ").expression(value).clauses(clauses));
}

Builder& Builder::emit(std::string_view event, const Expression& value, const Clauses& clauses) {
  return addStatement(Line("emit ").name(event).clause("(", value).add(value ? ")" : "").clauses(clauses));
}

Builder& Builder::step(const Expression& wait, std::string_view event) {
  Line line("step");
  line.clause(" ", wait, Line::Role::kTime);
  return addStatement(event.empty() ? line : line.add(" emit ").name(event));
}

Builder& Builder::run(const Builder& other, const Clauses& clauses) {
  if (&other != this) {
    errors_.insert(errors_.end(), other.errors_.begin(), other.errors_.end());
    errors_.resize(std::min(errors_.size(), syntax::Reporter::kMaxReported));
    for (const std::string& declaration : other.declarations_) include(declaration);
    include(other.timelineText());
  }
  return run(other.name_, clauses);
}

Builder& Builder::run(std::string_view timeline, const Clauses& clauses) {
  Line line("run ");
  line.name(timeline).list("(", clauses.arguments, [&](const auto& argument) {
    line.name(argument.first).add(": ").expression(argument.second);
  });
  return addStatement(line.add(clauses.arguments.empty() ? "" : ")").clauses(clauses));
}

Builder& Builder::label(std::string_view name) { return addStatement(Line("label ").name(name)); }
Builder& Builder::channel(std::string_view name) { return addStatement(Line("channel ").name(name)); }
Builder& Builder::channel(std::string_view name, const Expression& fade) {
  return addStatement(Line("channel ").name(name).clause(" fade ", fade, Line::Role::kTime));
}
Builder& Builder::overlay() { return addStatement(Line("overlay")); }
Builder& Builder::takeOver() { return addStatement(Line("takeOver")); }
Builder& Builder::additive() { return addStatement(Line("additive")); }
Builder& Builder::onComplete(std::string_view event) { return addStatement(Line("onComplete ").name(event)); }
Builder& Builder::onCancel(std::string_view event) { return addStatement(Line("onCancel ").name(event)); }

Builder& Builder::finish(std::string_view word, std::int64_t more) {
  isFinished_ = true;
  return addStatement(Line(word).add(more == kForever ? "" : " " + std::to_string(more)));
}

Builder& Builder::once() { return finish("once", kForever); }
Builder& Builder::loop(std::int64_t more) { return finish("loop", more); }
Builder& Builder::pingPong(std::int64_t more) { return finish("pingPong", more); }

std::string Builder::timelineText() const {
  return "timeline " + name_ + (parameters_.empty() ? "" : "(" + parameters_ + ")") + " {\n" + body_ + "}";
}

std::string Builder::source() const {
  std::string text;
  for (const std::string& declaration : declarations_) text.append(declaration).append("\n\n");
  return text + timelineText() + "\n";
}

Compilation Builder::compile(const CompileOptions& options) const {
  if (errors_.empty()) return tween::compile(source(), options);
  Compilation failed{.diagnostics = errors_};
  for (Diagnostic& diagnostic : failed.diagnostics) diagnostic.location.file = options.path;
  return failed;
}

Result<Timeline> Builder::build(const CompileOptions& options) const {
  const Compilation compilation = compile(options);
  if (!compilation) {
    std::string message;
    for (const Diagnostic& diagnostic : compilation.diagnostics) message += render(diagnostic);
    return Error(ErrorCode::kInvalidArgument, message);
  }
  const Result<Program> program = Program::load(compilation.bytes);
  if (!program) return program.error();
  return program->timeline(name_);
}

}  // namespace tween
