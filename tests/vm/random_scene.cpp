// Runs a scene: its rounds and ticks, the manner, and what the host looks at. The Director chooses the actions.

#include "random_scene.hpp"

#include <algorithm>

#include "scene_director.hpp"
#include "scene_host.hpp"

namespace tween::test {
namespace {

std::size_t entitiesFor(Flavour flavour, const Script& script) {
  if (script.entities != 0) return script.entities;
  if (flavour == Flavour::kGame) return 100 + script.seed * 37 % 101;
  return flavour == Flavour::kCrowd ? 40 : 3;
}

class Scene {
 public:
  Scene(const RandomProgram& random, const Script& script, const Manner& manner, const Detail& detail)
      : source_(random),
        script_(script),
        manner_(manner),
        detail_(detail),
        rounds_(random.flavour == Flavour::kGame || random.flavour == Flavour::kPileUp ? 10 : 25),
        random_(script.seed),
        cuts_(manner.cuts),
        log_(detail.text),
        host_(random_.next(), script.features, Director::kBeacons + entitiesFor(random.flavour, script), manner.config),
        director_(random, script, host_, log_) {
    const int callbacks = random_.below(8);
    const bool mayCall = (script.features & kCallbacks) != 0;
    callsOnEvent_ = mayCall && callbacks >= 3;
    callsOnEnd_ = mayCall && callbacks >= 2 && callbacks != 3;
    host_.describeBindings(log_);
    log_.line("> callbacks:", callsOnEvent_ ? "onEvent" : "", callsOnEnd_ ? "onEnd" : "");
    setCallbacks();
  }

  SceneLog play() && {
    for (int round = 0; round < rounds_ && log_.fault.empty(); ++round) {
      director_.beginRound(round);
      if (manner_.restores) moveHouse();
      if (manner_.rewinds) rewind(round);
      tick({});
      if (manner_.reloads) director_.reloadSameProgram();
      look();
      advance(random_.oneIn(4) ? Time::fromFlicks(random_.below(400'000'000)) : milliseconds(50 * random_.below(8)));
      look();
      if (detail_.snapshots) log_.addSnapshot(vm().save().value());
    }
    return std::move(log_);
  }

 private:
  Vm& vm() { return host_.vm(); }

  void setCallbacks() {
    if (callsOnEvent_) vm().onEvent([this](const Event& event) { react(event, event.name); });
    if (callsOnEnd_) vm().onEnd([this](const End& end) { react(end, nameOf(end.state)); });
  }

  void restore(std::span<const std::uint8_t> snapshot) {
    const Result<> restored = vm().restore(snapshot, director_.programs());
    if (!restored) log_.reportFault(restored.error().message());
  }

  void moveHouse() {
    const std::vector<std::uint8_t> snapshot = vm().save().value();
    host_.replaceVm();
    setCallbacks();
    restore(snapshot);
  }

  void rewind(int round) {
    std::vector<std::uint8_t> snapshot;
    if (manner_.usesCheckpoint) {
      vm().save(checkpoint_).value();
    } else {
      snapshot = vm().save().value();
    }
    const std::vector<std::byte> memory(host_.memory().begin(), host_.memory().end());
    vm().onEvent({});
    vm().onEnd({});
    stray(round);
    setCallbacks();
    std::copy(memory.begin(), memory.end(), host_.memory().begin());
    if (!manner_.usesCheckpoint) return restore(snapshot);
    if (const Result<> restored = vm().restore(checkpoint_); !restored) log_.reportFault(restored.error().message());
  }

  /// Does what a rewind must undo. Another Director adds clocks and acts, but leaves the host's entities as they are.
  void stray(int round) {
    const Script script{stir(script_.seed, static_cast<std::uint64_t>(round)),
                        script_.features & ~(kGrowth | kSilentDeaths | kEdits)};
    Random random(script.seed);
    SceneLog unread(false);
    Director other(source_, script, host_, unread);
    other.beginRound(1);
    vm().tick(0.12).value();
    if (random.oneIn(4)) {
      const Program& current = director_.programs()[0];
      vm().reload(current, Program::load(current.bytes()).value()).value();
    }
    vm().finishAll(Director::kBeacons);
    vm().remove(Director::kBeacons + 1);
    vm().tick(0.2).value();
    if (random.oneIn(2)) other.beginRound(2);
  }

  void advance(Time left) {
    while (left > Time()) {
      const Time cut = cuts_.oneIn(2) ? milliseconds(50 * cuts_.below(3)) : Time::fromFlicks(cuts_.below(40'000'000));
      const Time dt = manner_.cuts == 0 ? left : std::min(left, cut);
      tick(dt);
      left = left - dt;
    }
  }

  void tick(Time dt) {
    const TickReport report = vm().tick(dt).value();
    if (report.droppedEvents != 0 || report.cutChains != 0) log_.reportFault("a tick has reached a limit");
    events_.insert(events_.end(), vm().events().begin(), vm().events().end());
    ends_.insert(ends_.end(), vm().ends().begin(), vm().ends().end());
    if (detail_.ticks) lookAtFields();
    if (!detail_.changes) return;
    for (const char* component : SceneHost::kComponents) {
      log_.put(vm().now(), "changes of", component);
      for (const Entity entity : vm().changes(component)) log_.put(entity);
      log_.line();
    }
  }

  void note(const Event& it) {
    log_.put(it.time, "playback", director_.numberOf(it.handle), "fires", it.name, "on", it.entity);
    for (std::size_t i = 0; i < it.valueCount; ++i) log_.put(it.values[i]);
    log_.put(it.backwards ? "backwards" : "", it.skipped ? "skipped" : "", "id", it.id);
  }
  void note(const End& it) {
    log_.put(it.time, "playback", director_.numberOf(it.handle), "has", nameOf(it.state), "on", it.entity);
  }

  template <class T>
  void react(const T& news, std::string_view name) {
    note(news);
    log_.put("seeing");
    host_.describe(news.entity, log_);
    if (detail_.ticks) {
      lookAt(news.handle);
      log_.line("animating", vm().isAnimating(news.entity), "idle", vm().isIdle(), "count", vm().playbackCount());
    }
    director_.react(news.handle, news.entity, name);
  }

  void lookAtFields() {
    const Time now = vm().now();
    for (Entity entity = 0; entity < host_.count(); ++entity) {
      log_.put(now, "entity", entity, vm().isAnimating(entity) ? "busy" : "idle");
      host_.describe(entity, log_);
    }
    log_.line(now, "idle", vm().isIdle(), "count", vm().playbackCount());
  }

  void lookAt(Handle handle) {
    const Result<PlaybackInfo> found = vm().info(handle);
    if (!found) return;
    const PlaybackInfo& it = *found;
    log_.put("playback", director_.numberOf(handle), it.timeline, "on", it.entity, nameOf(it.state), "at", it.elapsed);
    log_.put("of", it.length, "until", it.endsAt, "progress", it.progress, "speed", it.speed, it.direction);
    log_.put("weight", it.weight);
    log_.line("cycle", it.cycle, "step", it.step, "handle", detail_.handles ? handle.id : 0);
  }

  /// The lists are logged only here, since how they interleave with callbacks depends on the ticks.
  template <class T>
  void flush(std::vector<T>& list) {
    for (const T& news : list) {
      note(news);
      log_.line();
    }
    list.clear();
  }

  void look() {
    flush(events_);
    flush(ends_);
    if (!detail_.ticks) lookAtFields();
    director_.forgetStaleHandles();
    for (const Handle handle : director_.handles()) lookAt(handle);
    if (source_.flavour == Flavour::kPileUp) measureDepth();
  }

  void measureDepth() {
    std::vector<SceneLog::Depth> depths(host_.count());
    for (const Handle handle : director_.handles()) {
      const PlaybackInfo info = vm().info(handle).value();
      if (info.state != State::kPlaying) continue;
      SceneLog::Depth& depth = depths[info.entity];
      ++(director_.programs()[0].timeline(info.timeline).additive() ? depth.additives : depth.bases);
      ++depth.layers;
      log_.depth.include(depth);
    }
  }

  const RandomProgram& source_;
  const Script& script_;
  const Manner& manner_;
  const Detail& detail_;
  int rounds_;
  Random random_;
  Random cuts_;
  SceneLog log_;
  SceneHost host_;
  Director director_;
  Checkpoint checkpoint_;
  bool callsOnEvent_ = false;
  bool callsOnEnd_ = false;
  std::vector<Event> events_;
  std::vector<End> ends_;
};

}  // namespace

SceneLog playRandomScene(const RandomProgram& random, const Script& script, const Manner& manner,
                         const Detail& detail) {
  return Scene(random, script, manner, detail).play();
}

}  // namespace tween::test
