#include "random_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <tween/compiler.hpp>

namespace tween::test {
namespace {

using std::to_string;

class Author {
 public:
  Author(std::uint64_t seed, Flavour flavour)
      : random_(seed), isPlain_(flavour != Flavour::kAny), isForCrowd_(flavour == Flavour::kCrowd) {}

  /// It may run those with lower numbers.
  std::string timeline(int number) {
    std::string text = "timeline t" + to_string(number) + "(size: float = 3" +
                       (isForCrowd_ ? "" : ", curve: ease = quadIn") + (isPlain_ ? "" : ", other: entity") + ") {\n";
    isSolid_ = isForCrowd_ && random_.oneIn(3);
    if (isForCrowd_ || random_.oneIn(2)) text += random_.oneIn(4) ? "  channel side\n" : "  channel main\n";
    if (!isPlain_ && random_.oneIn(5)) text += "  additive\n";
    for (int groups = 1 + random_.below(3); groups > 0; --groups) {
      for (int count = 1 + random_.below(3); count > 0; --count) text += "  " + statement(number) + '\n';
      if (groups > 1 || random_.oneIn(4)) text += "  step " + (random_.oneIn(2) ? time(0) : "") + '\n';
    }
    if (!isForCrowd_ && random_.oneIn(2)) text += "  onComplete done\n";
    if (!isForCrowd_ && random_.oneIn(3)) text += "  onCancel dropped\n";
    return text +
           random_.pick({"", "", "", "  loop\n", "  loop 2\n", "  pingPong\n", "  pingPong 1\n", "  pingPong 2\n"}) +
           "}\n";
  }

 private:
  std::string time(int least) { return to_string(50 * (least + random_.below(6))) + "ms"; }
  std::string number() {
    if (isForCrowd_) return random_.oneIn(3) ? "size" : to_string(random_.below(200) - 50) + ".3";
    return to_string(random_.below(200) - 50) + random_.pick({"", ".3", " * size"});
  }

  std::string value(const std::string& property) {
    if (property == "rotate3D")
      return "euler(" + to_string(random_.below(300)) + "deg, 20deg, " + to_string(random_.below(300)) + "deg)";
    if (property == "tint") return random_.pick({"#f00", "#123", "#ffee08"});
    if (property != "translateXY" || random_.oneIn(3)) return number();
    const std::string x = number();
    return "(" + x + ", " + number() + ")";
  }

  std::string statement(int number) {
    std::string text = action(number);
    if (random_.oneIn(4)) text += " after " + time(1);
    return !isPlain_ && random_.oneIn(10) ? text + " on other" : text;
  }

  std::string property() {
    if (isSolid_) return random_.pick({"rotate3D", "translate3D", "scale3D"});
    if (isForCrowd_) return random_.pick({"translateX", "translateXY", "rotationShortest", "scaleX", "scaleY"});
    return random_.pick(
        {"translateX", "translateX", "translateY", "translateXY", "alpha", "rotationShortest", "rotate3D", "tint"});
  }

  std::string action(int timelines) {
    const std::string property = this->property();
    const int kind = isForCrowd_ ? 5 + random_.below(5) : random_.below(10);
    if (kind < 2) return "emit e" + to_string(random_.below(4)) + (kind == 0 ? "(size)" : "");
    if (kind == 2) return "set " + property + ' ' + value(property);
    if (kind == 3 && timelines > 0) {
      const std::string text = "run t" + to_string(random_.below(timelines)) + (isPlain_ ? "" : "(other: other)");
      return text + " times " + to_string(1 + random_.below(3));
    }
    std::string text = (kind < 6 ? "adjust " : "to ") + property + ' ' + (kind == 6 ? "start" : value(property));
    if (random_.oneIn(3)) text += " from " + value(property);
    text += " over " + time(1);
    return text + ' ' +
           random_.pick({"", isForCrowd_ ? "sineInOut" : "curve", "quadOut", "backInOut", "bounceOut", "elasticIn",
                         "steps(3)", "bezier(0.2, 0, 0, 1)"});
  }

  Random random_;
  bool isPlain_;
  bool isForCrowd_;
  bool isSolid_ = false;
};

std::string describe(const Thing& thing) {
  float values[sizeof(Thing) / sizeof(float)];
  std::memcpy(values, &thing, sizeof values);
  std::string text;
  for (const float value : values) {
    char digits[32];
    std::snprintf(digits, sizeof digits, " %.9g", static_cast<double>(value));
    text += digits;
  }
  return text;
}

std::string describe(Time time) { return to_string(time.seconds()) + '/' + to_string(time.flicks() % 1000); }

class Scene {
 public:
  Scene(const RandomProgram& random, std::uint64_t seed, const Manner& manner)
      : program_(random.program),
        entities_(random.flavour == Flavour::kCrowd ? 40 : 3),
        manner_(manner),
        random_(seed),
        cuts_(manner.cuts),
        usesCallbacks_(seed % 3 != 0) {
    makeWorld();
    clocks_.push_back(*world_->vm.addClock());
    clocks_.push_back(*world_->vm.addClock(clocks_[1]));
  }

  std::vector<std::string> play() && {
    for (int round = 0; round < 25; ++round) {
      for (int count = random_.below(entities_ + 1); count > 0; --count) act();
      if (manner_.restores) moveHouse();
      tick({});
      if (manner_.reloads) reload();
      look();
      Time left = random_.oneIn(4) ? Time::fromFlicks(random_.below(400'000'000)) : milliseconds(50 * random_.below(8));
      while (left > Time()) {
        const Time cut = cuts_.oneIn(2) ? milliseconds(50 * cuts_.below(3)) : Time::fromFlicks(cuts_.below(40'000'000));
        const Time dt = manner_.cuts == 0 ? left : std::min(left, cut);
        tick(dt);
        left = left - dt;
      }
      look();
    }
    return std::move(lines_);
  }

 private:
  void makeWorld() {
    world_ = std::make_unique<World>(entities_, manner_.config);
    if (!usesCallbacks_) return;
    world_->vm.onEvent([this](const Event& event) { react(note(event), event.entity); });
    world_->vm.onEnd([this](const End& end) { react(note(end), end.entity); });
  }

  void moveHouse() {
    const std::vector<std::uint8_t> snapshot = world_->vm.save().value();
    const std::vector<Thing> things = world_->things;
    makeWorld();
    std::copy(things.begin(), things.end(), world_->things.begin());
    const Result<> restored = world_->vm.restore(snapshot, program_);
    if (!restored) lines_.emplace_back(restored.error().message());
  }

  void reload() {
    const Program same = Program::load(program_.bytes()).value();
    if (!world_->vm.reload(program_, same)->cancelled.empty())
      lines_.emplace_back("the reload has cancelled a playback");
    program_ = same;
  }

  [[nodiscard]] std::string nameOf(Handle handle) const {
    return " p" + to_string(std::find(handles_.begin(), handles_.end(), handle) - handles_.begin());
  }
  [[nodiscard]] std::string note(const Event& it) const {
    return describe(it.time) + nameOf(it.handle) + " fires " + std::string(it.name) + " on " + to_string(it.entity) +
           ' ' + to_string(it.values[0]) + (it.backwards ? " backwards" : "") + (it.skipped ? " skipped" : "") +
           " id " + to_string(it.id);
  }
  [[nodiscard]] std::string note(const End& it) const {
    return describe(it.time) + nameOf(it.handle) + ' ' + std::string(tween::nameOf(it.state));
  }

  void react(const std::string& line, Entity entity) {
    lines_.push_back(line + " seeing" + describe(world_->things[entity]));
    if (random_.oneIn(4) && ++reactions_ < 14 * entities_) act();
  }

  void tick(Time dt) {
    world_->vm.tick(dt).value();
    for (const Event& event : world_->vm.events()) lines_.push_back(note(event));
    for (const End& end : world_->vm.ends()) ends_.push_back(note(end));
  }

  void look() {
    lines_.insert(lines_.end(), ends_.begin(), ends_.end());
    ends_.clear();
    for (std::size_t i = 0; i < world_->things.size(); ++i)
      lines_.push_back(describe(world_->vm.now()) + " e" + to_string(i) + describe(world_->things[i]));
    for (const Handle handle : handles_) {
      const Result<PlaybackInfo> info = world_->vm.info(handle);
      if (!info) continue;
      lines_.push_back(nameOf(handle) + ' ' + std::string(tween::nameOf(info->state)) + " at " +
                       describe(info->elapsed) + " until " + describe(info->endsAt));
    }
  }

  template <class T>
  void did(const std::string& what, const Result<T>& result) {
    lines_.push_back(describe(world_->vm.now()) + " > " + what +
                     (result ? "" : std::string(": ") + result.error().message()));
  }

  void playOne(Entity entity) {
    const Timeline timeline =
        program_.timelineAt(static_cast<std::size_t>(random_.below(static_cast<int>(program_.timelines().size()))));
    std::string what =
        "play " + std::string(timeline.name()) + " on " + to_string(entity) + " as p" + to_string(handles_.size());
    const auto has = [&](int odds, const char* option) {
      const bool isChosen = random_.oneIn(odds);
      if (isChosen) what += option;
      return isChosen;
    };
    PlayOptions options;
    if (has(3, " speed ")) what += to_string(options.speed = random_.pick({0.0, -1.0, 2.0, 0.7, -1.3, 11.0}));
    if (has(4, " delay ")) what += describe(options.delay = milliseconds(50 * random_.below(5)));
    if (has(10, " for ")) what += describe(*(options.length = milliseconds(70 * random_.below(9))));
    if (has(8, " times ")) what += to_string(*(options.times = random_.pick<std::int64_t>({1, 3, kForever})));
    if (has(10, " pingPong")) options.pingPong = true;
    if (has(3, " fade ")) what += describe(options.fade = milliseconds(100 * (1 + random_.below(5))));
    options.sync = has(6, " sync");
    options.prime = has(6, " prime");
    options.keep = has(5, " keep");
    if (has(5, " clock "))
      what += to_string((options.clock = clocks_[1 + static_cast<std::size_t>(random_.below(2))]).id);
    const auto other = static_cast<Entity>(random_.below(entities_));
    const Ease curve = random_.oneIn(2) ? *Ease::spring(0.3F) : *Ease::named("sineOut");
    const std::array<Argument, 3> arguments{2.0, Value(curve), Value::fromEntity(other)};
    const Result<Handle> played =
        world_->vm.play(timeline, entity, std::span(arguments).first(timeline.parameters().size()), options);
    if (played) handles_.push_back(*played);
    did(what + " other " + to_string(other), played);
  }

  void act() {
    Vm& vm = world_->vm;
    const auto entity = static_cast<Entity>(random_.below(entities_));
    const int kind = random_.below(24);
    if (kind < 9 || handles_.empty()) return playOne(entity);
    const Handle handle =
        handles_[handles_.size() - 1 -
                 static_cast<std::size_t>(random_.below(std::min(static_cast<int>(handles_.size()), 2 * entities_)))];
    const double number = random_.pick({0.0, 0.25, 1.0, 1.7, 3.0});
    const std::string given = nameOf(handle) + ' ' + to_string(number);
    switch (kind) {
      case 9: return did("pause" + given, vm.pause(handle));
      case 10:
      case 11: return did("resume" + given, vm.resume(handle));
      case 12: return did("cancel" + given, vm.cancel(handle));
      case 13: return did("finish" + given, vm.finish(handle));
      case 14: return did("speed" + given, vm.setSpeed(handle, number));
      case 15: return did("reverse" + given, vm.setSpeed(handle, -number));
      case 16: return did("seek" + given, vm.seek(handle, number / 2));
      case 17:
        // One that was played `for` no time would fire millions of events if it went on for ever.
        if (const Result<PlaybackInfo> info = vm.info(handle); info && std::abs(info->speed) > 1000) return;
        return did("times" + given, vm.setTimes(handle, number == 0 ? kForever : static_cast<std::int64_t>(number)));
      case 18: return did("argument" + given, vm.setArgument(handle, "size", number));
      case 19: return did("rate " + to_string(1 + entity % 2) + given, vm.setRate(clocks_[1 + entity % 2], number));
      case 20: return did("release" + given, vm.release(handle));
      case 21: return did("cancel all on " + to_string(entity) + ": " + to_string(vm.cancelAll(entity)), Result<>());
      default:
        vm.settle(entity);
        world_->things[entity].x = world_->things[entity].a = static_cast<float>(number + 0.123);
        return did("set " + to_string(entity) + given, Result<>());
    }
  }

  Program program_;
  int entities_;
  const Manner& manner_;
  Random random_;
  Random cuts_;
  bool usesCallbacks_;
  int reactions_ = 0;
  std::unique_ptr<World> world_;
  std::vector<Clock> clocks_{Clock{}};
  std::vector<Handle> handles_;
  std::vector<std::string> lines_;
  std::vector<std::string> ends_;
};

}  // namespace

RandomProgram::RandomProgram(std::uint64_t seed, Flavour chosen) : flavour(chosen) {
  Author author(seed, flavour);
  for (int number = 0; number < 6;) {
    // Many attempts drive a field twice.
    const std::string attempt = source + author.timeline(number);
    const Compilation compiled = compile(attempt);
    if (!compiled) continue;
    source = attempt;
    program = Program::load(compiled.bytes).value();
    ++number;
  }
}

std::vector<std::string> playRandomScene(const RandomProgram& random, std::uint64_t seed, const Manner& manner) {
  return Scene(random, seed, manner).play();
}

}  // namespace tween::test
