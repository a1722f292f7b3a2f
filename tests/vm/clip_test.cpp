// Packed clips, sampled and crossfaded a pose at a time, against the same timelines in the scalar mixer.

#include <cstdlib>
#include <set>
#include <thread>

#include "api/access.hpp"
#include "clip_maker.hpp"
#include "rig.hpp"
#include "timeline/program_data.hpp"

namespace tween::test {
namespace {

constexpr int kJoints = 3;
constexpr int kCharacters = 3;
constexpr int kClips = 6;
constexpr const char* kOthers = R"(
  timeline nudge { to translate3D (1, 2, 3) over 0.3s }
  timeline grab { takeOver; to rotate3D quat(0, 1, 0, 0) over 0.2s }
  timeline lift { additive; adjust translate3D (0, 1, 0) over 0.4s }
  timeline swell { overlay; to scale3D start * 2 over 0.4s }
  timeline bounce { to translate3D (0, 0, 0) with spring(0.3s) })";

ClipMaker makeClips(std::uint64_t seed) {
  ClipMaker maker(seed);
  for (int i = 0; i < kClips; ++i) {
    const char* const more = i == 1                    ? "emit step(7) on j1 after 0.2s; onComplete done"
                             : i == 5 && seed % 3 == 0 ? "additive"
                                                       : "";
    maker.add("clip" + std::to_string(i),
              {.joints = kJoints, .lengthMs = 300 + 100 * i, .isPlain = i < 3, .more = more});
  }
  return maker;
}

/// Does whatever a host can, mostly crossfades, and logs all that it sees.
class Troupe {
 public:
  Troupe(const std::string& source, std::uint64_t seed, const Config& config)
      : rig_(source + kOthers, kJoints * kCharacters, config), random_(seed), calm_(seed % 2 == 0 ? 12 : 3) {
    rig_.bind({.listChanges = true});
    if (seed % 4 < 2) return;
    vm().onEvent([this](const Event& event) {
      log_.push_back(std::bit_cast<std::uint32_t>(rig_.things[std::min<Entity>(event.entity, 8)].position[0]));
      if (random_.oneIn(3)) playClip();
    });
  }

  std::vector<std::uint64_t> run() && {
    for (int frame = 0; frame < 150; ++frame) {
      while (random_.oneIn(5)) playClip();
      while (random_.oneIn(calm_)) disturb();
      rig_.tick(milliseconds(random_.pick({0, 7, 16, 16, 50, 50, 100, 330})));
      log_.push_back(rig_.hash());
      for (const End& end : vm().ends()) log_.push_back(static_cast<std::uint64_t>(end.time.flicks()) + end.entity);
      for (const Entity entity : vm().changes("Transform3D")) changed_.insert(entity);
      for (std::size_t i = 0; i < shown_.size(); ++i) {
        const bool hasMoved = !std::ranges::equal(shown_[i].position, rig_.things[i].position);
        EXPECT_TRUE(!hasMoved || changed_.contains(i)) << "entity " << i << " is not in the changes of frame " << frame;
      }
      changed_.clear();
      shown_ = rig_.things;
    }
    return std::move(log_);
  }

 private:
  Vm& vm() { return rig_.vm; }
  Entity anyJoint() { return random_.below(kJoints * kCharacters); }
  template <class T>
  void note(const Result<T>& result) {
    log_.push_back(result.ok() ? 1 : 0);
  }

  void playClip() {
    const Entity first = Entity{kJoints} * random_.below(kCharacters);
    std::vector<Argument> joints;
    for (Entity joint = first; joint < first + kJoints; ++joint)
      joints.emplace_back(Value::fromEntity(!random_.oneIn(4 * calm_) ? joint
                                            : random_.oneIn(2)        ? kNoEntity
                                                                      : anyJoint()));
    PlayOptions options{.speed = random_.pick({1.0, 1.0, 1.0, 0.6, -1.0}),
                        .times = random_.pick<std::int64_t>({1, 2, kForever, kForever})};
    options.fade = milliseconds(random_.pick({0, 100, 250, 250}));
    options.delay = milliseconds(random_.oneIn(6) ? 60 : 0);
    options.pingPong = random_.oneIn(6);
    options.sync = random_.oneIn(6);
    options.prime = random_.oneIn(6);
    options.keep = random_.oneIn(10);
    options.partial = true;
    if (random_.oneIn(2 * calm_)) options.weight = 0.5;
    const Result<Handle> played = vm().play(rig_.program.timelineAt(random_.below(kClips)), first, joints, options);
    note(played);
    if (played) handles_[random_.below(4)] = *played;
  }

  void disturb() {
    const Handle handle = handles_[random_.below(4)];
    const Entity joint = anyJoint();
    switch (random_.below(14)) {
      case 0: return note(vm().pause(handle));
      case 1: return note(vm().resume(handle));
      case 2: return note(vm().seek(handle, milliseconds(100 * std::int64_t{random_.below(8)})));
      case 3: return note(vm().setSpeed(handle, random_.pick({0.0, -1.0, 2.0})));
      case 4: return note(vm().cancel(handle));
      case 5: return note(vm().finish(handle));
      case 6: return vm().remove(joint);
      case 7:
        changed_.insert(joint);
        rig_.things[joint].position[1] = 5;
        return;
      case 8: return vm().save(checkpoint_).value();
      case 9: return note(vm().restore(checkpoint_));
      case 10: return note(vm().restore(vm().save().value(), rig_.program));
      case 11: return note(vm().reload(rig_.program, rig_.program));
      default: return note(vm().play(rig_.program.timelineAt(kClips + random_.below(5)), joint));
    }
  }

  Rig rig_;
  Random random_;
  /// The higher, the fewer things there are besides clips.
  int calm_;
  std::array<Handle, 4> handles_{};
  Checkpoint checkpoint_;
  std::vector<std::uint64_t> log_;
  std::vector<Thing> shown_;
  std::set<Entity> changed_;
};

TEST(Clips, GiveTheBitsOfTheScalarMixerWhateverTheHostDoes) {
  const char* const given = std::getenv("TWEEN_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const auto seeds = static_cast<std::uint64_t>(given != nullptr ? 10 * std::strtol(given, nullptr, 10) : 80);
  const std::vector<Config> configs = everyConfig();
  for (std::uint64_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    const ClipMaker maker = makeClips(seed);
    const std::vector<std::uint64_t> expected = Troupe(maker.unpackable, seed, {Scheduler::kMixer}).run();
    for (const Config& config : {Config(), configs[seed % configs.size()]}) {
      const std::vector<std::uint64_t> found = Troupe(maker.source, seed, config).run();
      EXPECT_TRUE(found == expected) << "seed " << seed << ", " << config.name() << ", at "
                                     << std::ranges::mismatch(found, expected).in1 - found.begin();
    }
  }
}

TEST(Clips, ThatArePlainAreSampledAsPoses) {
  const ClipMaker maker = makeClips(1);
  const Program packed = programOf(maker.source);
  const Program unpacked = programOf(maker.unpackable);
  EXPECT_NE(detail::playable(packed.timelineAt(0)).value()->poses, nullptr);
  EXPECT_TRUE(detail::moduleOf(unpacked).rigs.empty());
}

std::vector<Argument> jointsFrom(Entity first, int count) {
  std::vector<Argument> joints;
  joints.reserve(count);
  for (int i = 0; i < count; ++i) joints.emplace_back(Value::fromEntity(first + i));
  return joints;
}

TEST(Clips, ACrowdOfLargeRigsIsTheSameOnAnyThreadsAndTargets) {
  constexpr int kMany = 70;
  ClipMaker maker(5);
  for (const char* name : {"walk", "run"}) maker.add(name, {.joints = kMany, .isPlain = true});
  const auto hashOf = [&](const std::string& source, const Config& config) {
    Rig rig(source, std::size_t{kMany} * kMany, config);
    std::uint64_t hash = kEmptyHash;
    for (const char* name : {"walk", "run"}) {
      for (Entity i = 0; i < kMany; ++i) {
        const PlayOptions options{.speed = 1 + static_cast<double>(i) / 64, .times = kForever, .fade = 0.25};
        rig.vm.play(rig.program.timeline(name), i * kMany, jointsFrom(i * kMany, kMany), options).value();
      }
      for (int frame = 0; frame < 2; ++frame) rig.tick(0.17), hash = hashIn(hash, rig.hash());
    }
    return hash;
  };
  const std::uint64_t expected = hashOf(maker.unpackable, {});
  EXPECT_EQ(hashOf(maker.source, {.threads = 3}), expected);
  for (const Config& config : everyConfig()) {
    if (config.scheduler != Scheduler::kBest) continue;
    EXPECT_EQ(hashOf(maker.source, config), expected) << config.name();
  }
}

TEST(Clips, NeverTouchAJointThatHasDiedUnannounced) {
  for (const bool fades : {false, true}) {
    const ClipMaker maker = makeClips(1);
    const auto hashOf = [&](const std::string& source) {
      Rig rig(source, kJoints);
      for (const char* name : {"clip0", "clip2"}) {
        rig.vm.play(rig.program.timeline(name), 0, jointsFrom(0, kJoints), {.times = kForever, .fade = fades ? 1 : 0})
            .value();
        rig.tick(0.15);
      }
      rig.things = std::vector<Thing>(kJoints - 1);
      rig.bind();
      std::uint64_t hash = kEmptyHash;
      for (int frame = 0; frame < 9; ++frame) rig.tick(0.15), hash = hashIn(hash, rig.hash());
      EXPECT_TRUE(rig.vm.isAnimating(0));
      return hash;
    };
    EXPECT_EQ(hashOf(maker.source), hashOf(maker.unpackable));
  }
}

TEST(Clips, MayBeReloadedWithOtherTracksInTheMiddleOfAFade) {
  for (std::uint64_t seed = 2; seed < 8; ++seed) {
    const auto hashOf = [&](std::string ClipMaker::*source, bool sharesAProgram) {
      Rig rig(makeClips(1).*source, kJoints);
      const Program other = sharesAProgram ? rig.program : programOf(makeClips(1).*source);
      for (const Timeline& clip : {rig.program.timeline("clip0"), other.timeline("clip2")}) {
        rig.vm.play(clip, 0, jointsFrom(0, kJoints), {.times = kForever, .fade = 0.5}).value();
        rig.tick(clip.name() == "clip0" ? 0.6 : 0.1);
      }
      ClipMaker edited(seed);
      for (const char* name : {"clip0", "clip2"}) edited.add(name, {.joints = kJoints, .gapMs = 50});
      rig.vm.reload(rig.program, programOf(edited.*source)).value();
      std::uint64_t hash = kEmptyHash;
      for (int frame = 0; frame < 6; ++frame) rig.tick(0.1), hash = hashIn(hash, rig.hash());
      return hash;
    };
    for (const bool shares : {false, true})
      EXPECT_EQ(hashOf(&ClipMaker::source, shares), hashOf(&ClipMaker::unpackable, shares)) << seed;
  }
}

TEST(Clips, AreWrittenToFieldsOfAnyTypeAndOrder) {
  const auto valuesOf = [](const std::string& source, bool hasAccessors) {
    const Program program = programOf(source);
    std::vector<std::array<double, 10>> joints(kJoints);
    std::vector<Field> fields;
    std::vector<std::string_view> names;
    for (const char* name : {"qw", "qx", "qy", "qz", "scaleX", "x", "y", "z", "scaleY", "scaleZ"}) {
      fields.push_back({name, fields.size() * sizeof(double), FieldType::kDouble});
      names.emplace_back(name);
    }
    const Accessors accessors{
        [&](Entity joint, std::size_t field) { return std::optional(static_cast<float>(joints[joint][field])); },
        [&](Entity joint, std::size_t field, float value) { return joints[joint][field] = value, true; }};
    Vm vm;
    (hasAccessors ? vm.bind("Transform3D", accessors, names)
                  : vm.bind("Transform3D", StridedArray{joints.data(), sizeof joints[0], kJoints}, fields))
        .value();
    for (const char* name : {"clip0", "clip2"}) {
      vm.play(program.timeline(name), 0, jointsFrom(0, kJoints), {.fade = 0.25}).value();
      vm.tick(0.13).value();
    }
    return joints;
  };
  const ClipMaker maker = makeClips(1);
  EXPECT_EQ(valuesOf(maker.source, false), valuesOf(maker.unpackable, false));
  EXPECT_EQ(valuesOf(maker.source, true), valuesOf(maker.unpackable, false));
}

TEST(Clips, MayBeFirstUsedOnSeveralThreadsAtOnce) {
  const Program program = programOf(makeClips(1).source);
  std::array<const FieldInfo*, 2> found{};
  std::thread other([&] { found[1] = program.timelineAt(0).fields().data(); });
  found[0] = program.timelineAt(0).fields().data();
  other.join();
  EXPECT_EQ(found[0], found[1]);
}

TEST(Clips, APartialPlayLeavesOutTheDead) {
  Rig rig(
      "timeline t(a: entity, b: entity) { to translateX 8 on a over 1s; to translateX 8 on b over 1s; emit cue on b }");
  const Timeline timeline = rig.program.timeline("t");
  rig.vm.play(timeline, 0, {Value::fromEntity(1), Value::fromEntity(kNoEntity)}, {.partial = true}).value();
  rig.tick(0.5);
  EXPECT_EQ(rig.things[1].x, 4);
  EXPECT_TRUE(rig.vm.events().empty());
  EXPECT_TRUE(
      fails(rig.vm.play(timeline, 0, {Value::fromEntity(1), Value::fromEntity(kNoEntity)}), ErrorCode::kDeadEntity));
}

// The example of docs/gltf.md.
TEST(Clips, OneMayLieOverTheUpperBody) {
  Rig rig(
      R"(timeline Attack(Hips: entity, Arm_L: entity) { set translate3D 8 on Hips; set translate3D 8 on Arm_L; step 1s })");
  Vm& vm = rig.vm;
  const Timeline attack = rig.program.timeline("Attack");
  const Entity torso = 0;
  const auto isUpperBody = [](std::string_view name) { return name == "Arm_L"; };
  const auto jointCalled = [](std::string_view name) { return Entity{name == "Hips" ? 1U : 2U}; };

  std::vector<tween::Argument> upper;
  for (const tween::ParameterInfo& it : attack.parameters())
    upper.emplace_back(tween::Value::fromEntity(isUpperBody(it.name) ? jointCalled(it.name) : tween::kNoEntity));
  const tween::Handle swing = vm.play(attack, torso, upper, {.weight = 0, .partial = true}).value();
  vm.setWeight(swing, 1, 0.1).value();  // In over a tenth of a second.

  rig.tick(0.05);
  EXPECT_EQ(rig.things[1].position[0], 0);
  EXPECT_EQ(rig.things[2].position[0], 4);
}

}  // namespace
}  // namespace tween::test
