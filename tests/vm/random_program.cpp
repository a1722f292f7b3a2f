#include "random_program.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <tween/compiler.hpp>

#include "world.hpp"

namespace tween::test {
namespace {

using std::string;
using std::to_string;

/// Unlike a chain of `+`, a braced list is evaluated in order, so every compiler draws the same random numbers.
string join(std::initializer_list<string> parts) {
  string text;
  for (const string& part : parts) text += part;
  return text;
}

struct Parameter {
  const char* name;
  const char* declaration;
};
/// A timeline declares those that it mentions. `aim`, `goal`, `spot`, `shade` and `spin` may be tracked.
constexpr std::array<Parameter, 10> kParameters{{{"size", "float = 3"},
                                                 {"span", "time = 150ms"},
                                                 {"curve", "ease = quadIn"},
                                                 {"other", "entity"},
                                                 {"prey", "entity"},
                                                 {"aim", "float = 7"},
                                                 {"goal", "vec2 = (4, -5)"},
                                                 {"spot", "vec3 = (1, 2, 3)"},
                                                 {"shade", "color = #48c"},
                                                 {"spin", "quat = euler(10deg, 50deg, 0deg)"}}};

struct Property {
  const char* name;
  Type type;
  /// A bit for each group of fields that it drives.
  unsigned fields;
};
constexpr Property kX{"translateX", Type::kFloat, 1};
constexpr Property kY{"translateY", Type::kFloat, 2};
constexpr Property kXY{"translateXY", Type::kVec2, 3};
constexpr Property kAngle{"rotationShortest", Type::kFloat, 4};
constexpr Property kScaleX{"scaleX", Type::kFloat, 8};
constexpr Property kScaleY{"scaleY", Type::kFloat, 16};
constexpr Property kScaleXY{"scaleXY", Type::kVec2, 24};
constexpr Property kAlpha{"alpha", Type::kFloat, 32};
constexpr Property kTint{"tint", Type::kColor, 64};
constexpr Property kColor{"color", Type::kColor, 96};
constexpr Property kPosition{"translate3D", Type::kVec3, 128};
constexpr Property kQuat{"rotate3D", Type::kQuat, 256};
constexpr Property kScale3D{"scale3D", Type::kVec3, 512};

/// One timeline, in pieces that an edit can replace.
struct Draft {
  [[nodiscard]] bool mentions(const char* word) const {
    return std::any_of(body.begin(), body.end(), [&](const string& line) { return line.find(word) != string::npos; });
  }

  [[nodiscard]] string text(int number) const {
    if (body.empty()) return {};
    string parameters;
    for (const Parameter& it : kParameters) {
      if (mentions(it.name)) parameters += join({parameters.empty() ? "(" : ", ", it.name, ": ", it.declaration});
    }
    string text = join({"timeline t", to_string(number), parameters, parameters.empty() ? " {\n" : ") {\n"});
    const auto add = [&](const string& line) { text += line.empty() ? "" : "  " + line + '\n'; };
    add(channel);
    add(isAdditive ? "additive" : "");
    add(isOverlay ? "overlay" : "");
    for (const string& line : body) add(line);
    add(repeat);
    return text + "}\n";
  }

  string channel;
  bool isAdditive = false;
  bool isOverlay = false;
  /// Empty if the timeline has been deleted.
  std::vector<string> body;
  string repeat;
};

std::optional<RandomProgram::Version> compileDrafts(const std::vector<Draft>& drafts) {
  string source;
  for (std::size_t i = 0; i < drafts.size(); ++i) source += drafts[i].text(static_cast<int>(i));
  const Compilation compiled = compile(source);
  if (!compiled) return std::nullopt;
  return RandomProgram::Version{source, Program::load(compiled.bytes).value()};
}

class Author {
 public:
  Author(std::uint64_t seed, Flavour flavour, Features features)
      : random_(seed), flavour_(flavour), features_(features), isSolidGame_(random_.oneIn(3)) {
    if (flavour == Flavour::kImmediate || flavour == Flavour::kCrowd) features_ &= ~(kTrack | kAdditive | kOthers);
    if (flavour == Flavour::kGame) features_ &= ~kOthers;
  }

  /// It may run those with lower numbers. It may also drive a field twice, and so not compile.
  Draft timeline(int number, const std::vector<Draft>& drafts) {
    begin(number, drafts);
    Draft draft;
    draft.channel = channel();
    draft.isAdditive = has(kAdditive) && (isGame() ? isLayer() : isPileUp() ? number % 2 == 1 : random_.oneIn(5));
    draft.isOverlay = isGame() ? isLayer() && moves(2) : moves(6);
    if (draft.isOverlay) draft.isAdditive = false;
    int labels = 0;
    for (int groups = 1 + random_.below(isGame() ? 2 : 3); groups > 0; --groups) {
      if (random_.oneIn(3)) draft.body.push_back("label l" + to_string(labels++));
      driven_ = 0;
      for (int count = 1 + random_.below(3); count > 0; --count) {
        if (string text = statement(); !text.empty()) draft.body.push_back(std::move(text));
      }
      if (groups > 1 || random_.oneIn(4)) draft.body.push_back("step " + (random_.oneIn(2) ? time(0) : ""));
    }
    if (!isCrowd() && random_.oneIn(isGame() ? 5 : 2)) draft.body.emplace_back("onComplete done");
    if (!isCrowd() && random_.oneIn(isGame() ? 8 : 3)) draft.body.emplace_back("onCancel dropped");
    draft.repeat = repeat();
    if (has(kTrack) && (isGame() ? number == kChase && moves(2) : moves(8))) {
      draft.body.emplace_back("step");
      draft.body.push_back(join({moves(4) ? "overlay " : "", track(property(), true)}));
      draft.repeat.clear();
    }
    return draft;
  }

  /// Makes one change, after which the drafts may not compile.
  void edit(std::vector<Draft>& drafts) {
    const int number = random_.below(static_cast<int>(drafts.size()));
    Draft& draft = drafts[static_cast<std::size_t>(number)];
    const int kind = random_.below(16);
    if (kind < 3 || draft.body.empty()) {
      draft = timeline(number, drafts);
      return;
    }
    begin(number, drafts);
    const auto line = draft.body.begin() + random_.below(static_cast<int>(draft.body.size()));
    switch (kind) {
      case 3: draft.body.clear(); break;
      case 4:
        if (moves(2)) {
          draft.isOverlay = !draft.isOverlay;
        } else {
          draft.isAdditive = has(kAdditive) && !draft.isAdditive;
        }
        break;
      case 5:
      case 6: draft.channel = random_.pick({"", "channel main", "channel side"}); break;
      case 7:
      case 8: draft.repeat = repeat(); break;
      case 9: draft.body.erase(line); break;
      case 10: draft.body.insert(line, "step " + time(0)); break;
      case 11:
      case 12: draft.body.insert(line, statement()); break;
      default: *line = statement();
    }
  }

 private:
  [[nodiscard]] bool has(Feature feature) const { return (features_ & feature) != 0; }
  [[nodiscard]] bool isCrowd() const { return flavour_ == Flavour::kCrowd; }
  [[nodiscard]] bool isGame() const { return flavour_ == Flavour::kGame; }
  [[nodiscard]] bool isPileUp() const { return flavour_ == Flavour::kPileUp; }
  [[nodiscard]] bool isLayer() const { return number_ >= kLayers && number_ < kRivals; }

  /// Whether to use something of kMotion.
  bool moves(int odds) { return has(kMotion) && random_.oneIn(odds); }

  void begin(int number, const std::vector<Draft>& drafts) {
    number_ = number;
    drafts_ = &drafts;
    driven_ = 0;
    isSolid_ = isGame() ? isSolidGame_ : isCrowd() && random_.oneIn(3);
  }

  string channel() {
    if (isGame()) return number_ < kLayers ? "channel main" : number_ == kLayers ? "channel side" : "";
    if (isPileUp() && number_ < kPiledTimelines) return "";
    if (!isCrowd() && random_.oneIn(2)) return "";
    if (has(kMotion) && random_.oneIn(6)) return "channel main fade 200ms";
    return random_.oneIn(4) ? "channel side" : "channel main";
  }

  string repeat() {
    if (isGame() && random_.oneIn(2)) return random_.pick({"loop", "pingPong"});
    return random_.pick({"", "", "", "loop", "loop 2", "pingPong", "pingPong 1", "pingPong 2"});
  }

  string time(int least) { return to_string(50 * (least + random_.below(6))) + "ms"; }

  string length() {
    return moves(8) ? random_.pick({"span", "span", "span / 3 + 50ms", "size * 30ms", "random(1, 3) * 50ms"}) : time(1);
  }

  string spring() {
    return random_.pick({" with spring(100ms)", " with spring(120ms, 0.4)", " with spring(span, -0.2)",
                         " with spring(stiffness: 900, damping: 40)"});
  }

  string ease() {
    return random_.pick({"", isCrowd() ? "sineInOut" : "curve", "quadOut", "backInOut", "bounceOut", "elasticIn",
                         "steps(3)", "bezier(0.2, 0, 0, 1)"});
  }

  string number() {
    if (moves(12)) return random_.pick({"random(-20, 90)", "random(size, 9)", "(index + 1) / count"});
    if (isCrowd()) return random_.oneIn(3) ? "size" : to_string(random_.below(200) - 50) + ".3";
    return join({to_string(random_.below(200) - 50), random_.pick({"", ".3", " * size"})});
  }

  static string parameterOf(Type type) {
    switch (type) {
      case Type::kVec2: return "goal";
      case Type::kVec3: return "spot";
      case Type::kColor: return "shade";
      case Type::kQuat: return "spin";
      default: return "aim";
    }
  }

  string value(Type type) {
    if (!isCrowd() && random_.oneIn(8)) return parameterOf(type);
    if (type == Type::kQuat && has(kMotion) && random_.oneIn(3)) return "axisAngle((1, 2, 0), size * 2)";
    if (type == Type::kQuat)
      return join({"euler(", to_string(random_.below(300)), "deg, 20deg, ", to_string(random_.below(300)), "deg)"});
    if (type == Type::kColor) return random_.pick({"#f00", "#123", "#ffee08", "#000"});
    if (type == Type::kFloat || random_.oneIn(3)) return number();
    return join({"(", number(), ", ", number(), type == Type::kVec3 ? ", " + number() : "", ")"});
  }

  Property property() {
    if (isGame() && number_ >= kRivals && number_ < kChase) return random_.pick({kAlpha, kAlpha, kColor, kTint});
    if (isSolid_) return random_.pick({kQuat, kPosition, isGame() ? kPosition : kScale3D});
    if (isGame()) return random_.pick({kXY, kXY, kXY, kY, kAngle, kScaleXY});
    if (isCrowd()) return random_.pick({kX, kXY, kAngle, kScaleX, kScaleY});
    return random_.pick({kX, kX, kX, kY, kXY, kXY, kAlpha, kAngle, kQuat, kQuat, kTint, kColor, kPosition});
  }

  /// Empty if it would drive a field that the group drives already. Some are let through, since `after` may part them.
  string statement() {
    const Property chosen = property();
    if ((driven_ & chosen.fields) != 0 && !random_.oneIn(6)) return {};
    driven_ |= chosen.fields;
    string text = action(chosen);
    if (!text.starts_with("emit") && moves(isGame() || isCrowd() ? 20 : 7)) text.insert(0, "overlay ");
    if (random_.oneIn(4)) text += " after " + length();
    return has(kOthers) && random_.oneIn(isPileUp() ? 4 : 10) ? text + " on other" : text;
  }

  string action(const Property& property) {
    if (has(kTrack) && (isGame() ? number_ == kChase : random_.oneIn(7))) return track(property, false);
    if (has(kKeys) && random_.oneIn(10)) return keys(property);
    const int kind = isCrowd() || (isGame() && !random_.oneIn(4)) ? 5 + random_.below(5) : random_.below(10);
    if (kind < 2) return join({"emit e", to_string(random_.below(4)), kind == 0 ? "(size)" : ""});
    if (kind == 2) return join({"set ", property.name, " ", value(property.type)});
    if (kind == 3 && number_ > 0 && !isGame()) return run();
    string text = join({kind < 6 ? "adjust " : "to ", property.name, " ", kind == 6 ? "start" : value(property.type)});
    if (random_.oneIn(3)) text += " from " + value(property.type);
    if (moves(6)) {
      const Type speed = property.type == Type::kQuat ? Type::kVec3 : Type::kFloat;
      return join({text, spring(), random_.oneIn(4) ? " velocity " + value(speed) : ""});
    }
    if (property.name == kXY.name && (driven_ & kAngle.fields) == 0 && has(kMotion) && random_.oneIn(6)) {
      driven_ |= kAngle.fields;
      text += " facing rotation";
    }
    return join({text, way(property.type), " over ", random_.oneIn(12) ? time(0) : length(), " ", ease()});
  }

  string run() {
    const int callee = random_.below(number_);
    string arguments;
    for (const Parameter& it : kParameters) {
      if ((*drafts_)[static_cast<std::size_t>(callee)].mentions(it.name))
        arguments += join({arguments.empty() ? "" : ", ", it.name, ": ", it.name});
    }
    driven_ = ~0U;
    return join({"run t", to_string(callee), "(", arguments, ") times ", to_string(1 + random_.below(3))});
  }

  string track(const Property& property, bool follows) {
    const int kind = random_.below(3);
    const string target = kind == 0 ? parameterOf(property.type) : "prey";
    const string fallback = kind != 1 ? "" : random_.oneIn(3) ? " else start" : " else " + value(property.type);
    return join({"to ", property.name, " track ", target, fallback,
                 follows ? spring() : join({" over ", length(), " ", ease()})});
  }

  string keys(const Property& property) {
    const bool isInOklab = property.type == Type::kColor && has(kOklab) && random_.oneIn(2);
    string text = join({"keys ", property.name, " { "});
    int at = 50 * random_.below(2);
    for (int count = 2 + random_.below(3); count > 0; --count) {
      text += join({to_string(at), "ms: ", value(property.type)});
      if (at > 0) text += join({!isInOklab && has(kPaths) && random_.oneIn(6) ? via(property.type) : "", " ", ease()});
      text += count > 1 ? ", " : " }";
      at += 50 * random_.below(4);
    }
    return isInOklab ? text + " in oklab" : text;
  }

  string via(Type type) { return join({" via (", value(type), ")", random_.oneIn(2) ? " (" + value(type) + ")" : ""}); }

  /// A path, a colour space or nothing.
  string way(Type type) {
    if (type == Type::kColor && has(kOklab) && random_.oneIn(2)) return " in oklab";
    if (!has(kPaths) || !random_.oneIn(6)) return {};
    if (type == Type::kQuat || random_.oneIn(2)) return via(type);
    string text = " through " + value(type);
    for (int count = random_.below(3); count > 0; --count) text += ", " + value(type);
    return text;
  }

  Random random_;
  Flavour flavour_;
  Features features_;
  bool isSolidGame_;

  // These are of the timeline that is being written.
  int number_ = 0;
  const std::vector<Draft>* drafts_ = nullptr;
  bool isSolid_ = false;
  unsigned driven_ = 0;
};

}  // namespace

RandomProgram::RandomProgram(std::uint64_t seed, Flavour chosen, Features features) : flavour(chosen), versions(1) {
  Author author(seed, flavour, features);
  std::vector<Draft> drafts;
  while (static_cast<int>(drafts.size()) < timelineCount()) {
    drafts.push_back(author.timeline(static_cast<int>(drafts.size()), drafts));
    const std::optional<Version> version = drafts.back().body.empty() ? std::nullopt : compileDrafts(drafts);
    if (version) {
      versions[0] = *version;
    } else {
      drafts.pop_back();
    }
  }
  while ((features & kEdits) != 0 && versions.size() < 3) {
    std::vector<Draft> edited = drafts;
    for (int count = 0; count < 3; ++count) author.edit(edited);
    for (std::size_t i = 0; (features & kChannelEdits) == 0 && i < drafts.size(); ++i)
      edited[i].channel = drafts[i].channel;
    const std::optional<Version> version = compileDrafts(edited);
    if (!version || version->source == versions.back().source) continue;
    versions.push_back(*version);
    drafts = std::move(edited);
  }
}

string RandomProgram::text() const {
  string all;
  for (std::size_t i = 0; i < versions.size(); ++i)
    all += join({"// Version ", to_string(i), "\n", versions[i].source});
  return all;
}

}  // namespace tween::test
