#include "scene_director.hpp"

#include <algorithm>
#include <cmath>

namespace tween::test {
namespace {

/// A playback that was played `for` no time would fire millions of events if it went on for ever.
bool isInstant(const Result<PlaybackInfo>& info) { return info && std::abs(info->speed) > 1000; }

}  // namespace

Director::Director(const RandomProgram& random, const Script& script, SceneHost& host, SceneLog& log)
    : source_(random),
      script_(script),
      host_(host),
      log_(log),
      actors_(static_cast<int>(host.count() - kBeacons)),
      programs_{random.program()} {
  clocks_.push_back(*vm().addClock());
  clocks_.push_back(*vm().addClock(clocks_[0]));
  for (std::size_t field = 0; field < SceneHost::kFields; ++field)
    host_.write(0, field, 0.5 + static_cast<double>(field));
}

// ---- Occasions

bool Director::begin(std::uint64_t key) {
  if (script_.omitted.count(key) != 0) return false;
  log_.actions.push_back(key);
  random_ = Random(key);
  return true;
}

void Director::beginRound(int round) {
  Random keys(stir(stir(1, script_.seed), static_cast<std::uint64_t>(round)));
  if (isGame() && round == 0) {
    // Each timeline but the second and third move goes to much of the crowd, so that many share each combination.
    for (const int number : {int{kMoves}, int{kLayers}, kLayers + 1, int{kRivals}, kRivals + 1, int{kChase}}) {
      const bool isPlayed = !keys.oneIn(4);
      if (begin(keys.next()) && isPlayed) playWave(number, Random(random_.next()));
    }
  }
  for (int count = isGame() ? keys.below(3) : 0; count > 0; --count) {
    if (!begin(keys.next())) continue;
    const int number = random_.below(random_.oneIn(2) ? kLayers : kGameTimelines);
    playWave(number, Random(random_.next()));
  }
  if (source_.flavour == Flavour::kPileUp && (round == 0 || keys.oneIn(3))) pileUp(Random(keys.next()));
  for (int count = keys.below(isGame() ? 8 : actors_ + 1); count > 0; --count) {
    if (begin(keys.next())) act();
  }
  if (keys.oneIn(10) && has(kEdits) && begin(keys.next())) reloadEditedProgram();
}

void Director::react(Handle handle, Entity entity, std::string_view name) {
  const auto now = static_cast<std::uint64_t>(vm().now().flicks());
  const std::uint64_t occasion = stir(stir(stir(stir(script_.seed, numberOf(handle)), now), entity), name);
  // The same can happen again within one moment, and must then not lead to the same action for ever.
  Random keys(stir(occasion, occasions_[occasion]++));
  if (!keys.oneIn(isGame() ? 30 : 4) || reactions_ >= (isGame() ? 60 : 20 * actors_)) return;
  const std::size_t before = log_.actions.size();
  isInCallback_ = true;
  if (keys.oneIn(3)) {
    const Handle chosen = keys.oneIn(3) ? handle : lastPaused_;
    controlRepeatedly(chosen, Random(keys.next()));
  } else {
    for (int count = keys.pick({1, 1, 1, 2, 4}); count > 0; --count) {
      if (begin(keys.next())) act();
    }
  }
  if (log_.actions.size() != before) ++reactions_;
  isInCallback_ = false;
}

void Director::act() {
  const int kind = random_.below(40);
  if (kind < 14) {
    const int number = random_.below(source_.timelineCount());
    const Entity first = anyActor();
    const auto count = static_cast<std::size_t>(random_.oneIn(8) ? 2 + random_.below(std::min(actors_, 8)) : 1);
    return play(number, first, count, anyOptions());
  }
  if (kind < 28) return control(anyHandle());
  if (kind < 30) {
    const Handle handle = anyHandle();
    return controlRepeatedly(handle, Random(random_.next()));
  }
  if (kind < 33) return controlEntity(anyActor());
  if (kind < 37 && has(kHostWrites)) return writeFields();
  if (kind == 37 && has(kClocks)) {
    const Clock clock = clocks_[static_cast<std::size_t>(random_.below(2))];
    const double rate = random_.pick({0.0, 0.25, 1.0, 1.7, 3.0});
    return did(vm().setRate(clock, rate), "setRate", clock.id, rate);
  }
  if (kind == 38) return removeEntity();
  if (kind == 39 && chance(kGrowth, 3)) {
    host_.grow(1);
    did(Result<>(), "grow to", host_.count());
  }
}

// ---- Choices

Entity Director::anyActor() {
  const bool isNewest = random_.oneIn(10);
  const Entity entity = kBeacons + static_cast<Entity>(random_.below(actors_));
  return isNewest ? host_.count() - 1 : entity;
}

Handle Director::anyHandle() {
  // The one with the lowest hash, so that the choice stays if other playbacks are left out of the scene.
  const std::uint64_t salt = random_.next();
  Handle chosen;
  std::uint64_t lowest = ~std::uint64_t{0};
  for (const Handle handle : handles_) {
    const std::uint64_t hash = stir(salt, numberOf(handle));
    if (hash > lowest) continue;
    lowest = hash;
    chosen = handle;
  }
  return chosen;
}

Value Director::valueFor(const ParameterInfo& parameter, Random random) {
  const auto number = [&] { return random.pick({0.0, 0.25, 1.0, 2.0, -1.7, 30.0}); };
  switch (parameter.type) {
    case Type::kEntity:
      if (parameter.name == "other" && piledOn_) return Value::fromEntity(*piledOn_);
      // Dozens of layers that track the sum which they are part of would overflow it.
      if (parameter.name == "prey" && (random.oneIn(3) || !has(kMovingTargets) || source_.flavour == Flavour::kPileUp))
        return Value::fromEntity(random.next() % kBeacons);
      return Value::fromEntity(kBeacons + static_cast<Entity>(random.below(actors_)));
    case Type::kEase: return random.oneIn(2) ? *Ease::spring(0.3F) : *Ease::named(random.pick({"sineOut", "backIn"}));
    case Type::kTime: return Value::fromTime(milliseconds(random.pick({0, 50, 50, 130, 400})));
    case Type::kVec2: return Value{number(), number()};
    case Type::kVec3: return Value{number(), number(), number()};
    case Type::kColor: return Value{random.below(5) / 4.0, random.below(5) / 4.0, 0.3, 0.8};
    case Type::kQuat: return Value{number(), number(), number(), random.pick({1.0, -0.4})};
    default: return number();
  }
}

PlayOptions Director::anyOptions() {
  PlayOptions options;
  if (random_.oneIn(3)) options.speed = random_.pick({0.0, -1.0, 2.0, 0.7, -1.3, 11.0});
  if (!has(kBackwards)) options.speed = std::abs(options.speed);
  if (random_.oneIn(4)) options.delay = milliseconds(50 * random_.below(5));
  if (random_.oneIn(10)) options.length = milliseconds(70 * random_.below(9));
  if (random_.oneIn(8)) options.times = random_.pick<std::int64_t>({1, 3, kForever});
  if (random_.oneIn(10)) options.pingPong = !random_.oneIn(4);
  if (chance(kFades, 3)) options.fade = milliseconds(100 * (1 + random_.below(5)));
  options.sync = chance(kSync, 6);
  options.prime = chance(kPrime, 6);
  options.keep = random_.oneIn(5);
  if (chance(kClocks, 5)) options.clock = clocks_[static_cast<std::size_t>(random_.below(2))];
  options.takeOver = chance(kMotion, 8);
  options.restart = chance(kMotion, 4);
  options.cut = chance(kMotion, 4);
  options.queue = chance(kMotion, 5) && options.fade == Time() && !options.sync;
  if (chance(kMotion, 6)) options.weight = random_.pick({1.0, 1.0, 0.5, 0.0, 1.3});
  if (chance(kMotion, 6)) options.seed = random_.next() % 3;
  if (chance(kMotion, 10)) options.count = 2 + (options.index = static_cast<std::uint32_t>(random_.below(4)));
  return options;
}

// ---- The log

std::uint64_t Director::numberOf(Handle handle) const {
  const auto found = numbers_.find(handle);
  return found != numbers_.end() ? found->second : 0;
}

template <class T, class... Parts>
void Director::did(const Result<T>& result, const Parts&... parts) {
  log_.put(vm().now(), isInCallback_ ? ">>" : ">", parts...);
  if (!result) log_.put("fails with", static_cast<int>(result.error().code()), result.error().message());
  log_.line();
}

void Director::describe(const PlayOptions& options) {
  if (options.speed != 1) log_.put("speed", options.speed);
  if (options.delay != Time()) log_.put("delay", options.delay);
  if (options.length) log_.put("for", *options.length);
  if (options.times) log_.put("times", *options.times);
  if (options.pingPong) log_.put("pingPong", *options.pingPong);
  if (options.fade != Time()) log_.put("fade", options.fade);
  if (options.weight) log_.put("weight", *options.weight);
  if (options.seed) log_.put("seed", *options.seed);
  if (options.count != 1) log_.put("index", options.index, "count", options.count);
  if (options.clock != Clock()) log_.put("clock", options.clock.id);
  log_.put(options.sync ? "sync" : "", options.prime ? "prime" : "", options.keep ? "keep" : "");
  log_.put(options.takeOver ? "takeOver" : "", options.restart ? "restart" : "", options.cut ? "cut" : "",
           options.queue ? "queue" : "");
}

void Director::describe(const Value& value) {
  if (value.type() == Type::kEntity) return log_.put(value.entity());
  if (value.type() == Type::kTime) return log_.put(value.time());
  if (value.type() == Type::kEase) return log_.put("with a middle of", value.ease()(0.5F));
  for (const float number : value.numbers()) log_.put(number);
}

// ---- Actions

void Director::play(int number, Entity first, std::size_t count, const PlayOptions& options) {
  const Timeline timeline = programs_[0].timeline("t" + std::to_string(number));
  const std::uint64_t salt = random_.next();
  const Time stagger = count > 1 ? milliseconds(random_.pick({0, 0, 3, count < 10 ? 50 : 1})) : Time();
  std::vector<Entity> entities;
  for (Entity entity = first; entity < std::min<Entity>(first + count, host_.count()); ++entity)
    entities.push_back(entity);

  log_.put(vm().now(), isInCallback_ ? ">>" : ">", "play", "t" + std::to_string(number), "on", first);
  if (count > 1) log_.put("to", entities.back(), "stagger", stagger);
  describe(options);
  std::vector<Argument> arguments;
  for (const ParameterInfo& parameter : timeline.parameters()) {
    Random random(stir(salt, parameter.name));
    if (random.oneIn(3) && parameter.defaultValue) continue;
    arguments.emplace_back(parameter.name, valueFor(parameter, random));
    log_.put(parameter.name);
    describe(arguments.back().value);
  }

  std::vector<Handle> handles(entities.size());
  Result<> result;
  if (count > 1) {
    result = vm().playMany(timeline, entities, stagger, arguments, options, handles);
  } else if (const Result<Handle> played = vm().play(timeline, first, arguments, options)) {
    handles[0] = *played;
  } else {
    result = played.error();
  }
  if (!result) return log_.line("fails with", static_cast<int>(result.error().code()), result.error().message());

  log_.put("as");
  for (std::size_t i = 0; i < handles.size(); ++i) {
    // A crossfade to what is playing already gives that playback's handle.
    if (std::find(handles_.begin(), handles_.end(), handles[i]) == handles_.end()) {
      numbers_[handles[i]] = 1 + stir(salt, entities[i]) % 999'999;
      handles_.push_back(handles[i]);
    }
    if (i < 4) log_.put(numberOf(handles[i]));
  }
  log_.line();
}

void Director::playWave(int number, Random crowd) {
  PlayOptions options;
  if (random_.oneIn(4)) options = anyOptions();
  if (number <= kLayers && has(kFades) && !random_.oneIn(4)) options.fade = milliseconds(100 * (1 + random_.below(5)));
  const int first = crowd.oneIn(2) ? 0 : crowd.below(actors_ / 2 + 1);
  const int count = actors_ - first - (crowd.oneIn(2) ? 0 : crowd.below(actors_ / 3 + 1));
  play(number, kBeacons + static_cast<Entity>(first), static_cast<std::size_t>(count), options);
}

void Director::pileUp(Random keys) {
  const Entity entity = kBeacons + static_cast<Entity>(keys.below(actors_));
  // Some piles are of one timeline, so that they are deep in one kind of layer only.
  const int only = keys.oneIn(3) ? keys.below(kPiledTimelines) : -1;
  const bool isFromOthers = keys.oneIn(3);
  piledOn_ = entity;
  for (int count = keys.pick({9, 12, 20, 34, 70}); count > 0; --count) {
    if (!begin(keys.next())) continue;
    const int number = only >= 0 ? only : random_.below(kPiledTimelines);
    const Entity actor = isFromOthers ? anyActor() : entity;
    play(number, actor, 1, random_.oneIn(2) ? anyOptions() : PlayOptions{.speed = random_.pick({1.0, 0.5, 0.3})});
  }
  piledOn_.reset();
}

void Director::control(Handle handle) {
  const std::uint64_t name = numberOf(handle);
  const double number = random_.pick({0.0, 0.25, 1.0, 1.7, 3.0});
  switch (random_.below(has(kMotion) ? 16 : 14)) {
    case 0:
    case 1: lastPaused_ = handle; return did(vm().pause(handle), "pause", name);
    case 2:
    case 3: return did(vm().resume(handle), "resume", name);
    case 4: return did(vm().cancel(handle), "cancel", name);
    case 5: return did(vm().finish(handle), "finish", name);
    case 6:
      if (has(kBackwards)) return did(vm().setSpeed(handle, -number), "setSpeed", name, -number);
      [[fallthrough]];
    case 7: return did(vm().setSpeed(handle, number), "setSpeed", name, number);
    case 8: return did(vm().seek(handle, number / 2), "seek", name, number / 2);
    case 9: {
      const char* label = random_.pick({"l0", "l0", "l1"});
      return did(vm().seekLabel(handle, label), "seekLabel", name, label);
    }
    case 10: {
      const std::int64_t times = number == 0 ? kForever : static_cast<std::int64_t>(number);
      if (!isInstant(vm().info(handle))) did(vm().setTimes(handle, times), "setTimes", name, times);
      return;
    }
    case 11: return did(vm().release(handle), "release", name);
    case 14:
    case 15: {
      const Time over = milliseconds(random_.pick({0, 100, 370}));
      return did(vm().setWeight(handle, number / 2, over), "setWeight", name, number / 2, "over", over);
    }
    default: return setArgument(handle);
  }
}

void Director::controlRepeatedly(Handle handle, Random keys) {
  const auto mayAct = [&](int odds) { return keys.oneIn(odds) && begin(keys.next()); };
  if (mayAct(2)) did(vm().resume(handle), "resume", numberOf(handle));
  for (int count = 0; count < 3; ++count) {
    if (mayAct(2)) control(handle);
  }
  if (mayAct(4)) did(vm().cancel(handle), "cancel", numberOf(handle));
}

void Director::controlEntity(Entity entity) {
  switch (random_.below(5)) {
    case 0: return did(Result<>(), "pauseAll", entity, "gives", vm().pauseAll(entity));
    case 1: return did(Result<>(), "cancelAll", entity, "gives", vm().cancelAll(entity));
    case 2: return did(Result<>(), "finishAll", entity, "gives", vm().finishAll(entity));
    default: return did(Result<>(), "resumeAll", entity, "gives", vm().resumeAll(entity));
  }
}

void Director::setArgument(Handle handle) {
  Random random(random_.next());
  const Result<PlaybackInfo> info = vm().info(handle);
  const Timeline timeline = programs_[0].timeline(info ? info->timeline : "");
  const std::span<const ParameterInfo> parameters = timeline.parameters();
  if (parameters.empty()) return;
  const ParameterInfo& parameter = parameters[random.next() % parameters.size()];
  const bool mayBeTracked = has(kTrack) && parameter.name != "size" && parameter.name != "curve";
  if (mayBeTracked && !mayMoveTargets()) return;
  const Value value = valueFor(parameter, random);
  const Result<> result = vm().setArgument(handle, parameter.name, value);
  log_.put(vm().now(), isInCallback_ ? ">>" : ">", "setArgument", numberOf(handle), parameter.name);
  describe(value);
  log_.line(result ? "" : result.error().message());
}

void Director::writeFields() {
  const Entity actor = anyActor();
  const Entity entity = random_.oneIn(3) && mayMoveTargets() ? random_.next() % kBeacons : actor;
  const std::size_t first = random_.oneIn(3) ? 0 : random_.next() % SceneHost::kFields;
  const std::size_t end = std::min(first + random_.pick<std::size_t>({1, 2, 4, 19}), SceneHost::kFields);
  const double value = random_.pick({0.123, 0.5, -1.0, 7.7, 500.0});
  vm().settle(entity);
  for (std::size_t field = first; field < end; ++field) host_.write(entity, field, value);
  did(Result<>(), "write", value, "to entity", entity, "fields", first, "to", end - 1);
}

void Director::removeEntity() {
  const Entity actor = anyActor();
  const Entity entity = random_.oneIn(3) && mayMoveTargets() ? random_.next() % kBeacons : actor;
  if (chance(kSilentDeaths, 2)) {
    host_.kill(entity);
    return did(Result<>(), "kill", entity);
  }
  if (!has(kRemove)) return;
  // The id is used again at once, for a new entity.
  vm().remove(entity);
  host_.reset(entity);
  did(Result<>(), "remove", entity);
}

void Director::reloadEditedProgram() {
  for (const Handle handle : handles_) {
    if (!isInstant(vm().info(handle))) continue;
    did(vm().cancel(handle), "cancel", numberOf(handle));
    did(vm().release(handle), "release", numberOf(handle));
  }
  const std::size_t version = random_.next() % source_.versions.size();
  const Program edited = Program::load(source_.versions[version].program.bytes()).value();
  std::map<std::uint64_t, std::string> casualties;
  // A playback that had ended at the last reload, and was then revived, still plays an older program.
  for (const Program& old : programs_) {
    const ReloadReport report = vm().reload(old, edited).value();
    for (const ReloadReport::Casualty& it : report.cancelled) casualties[numberOf(it.handle)] = it.reason.message();
  }
  programs_.insert(programs_.begin(), edited);
  did(Result<>(), "reload version", version);
  for (const auto& [number, reason] : casualties) log_.line("playback", number, "is a casualty:", reason);
}

void Director::reloadSameProgram() {
  const Program same = Program::load(programs_[0].bytes()).value();
  if (!vm().reload(programs_[0], same)->cancelled.empty())
    log_.reportFault("reloading the same program has cancelled a playback");
  programs_.insert(programs_.begin(), same);
}

void Director::forgetStaleHandles() {
  std::erase_if(handles_, [&](Handle handle) { return !vm().info(handle); });
}

}  // namespace tween::test
