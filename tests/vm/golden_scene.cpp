#include "golden_scene.hpp"

#include <bit>

namespace tween::test {
namespace {

constexpr Clock kSlow{1};

#define TWEEN_NAME(name) #name,
constexpr std::array kEases{TWEEN_NAMED_EASES(TWEEN_NAME)};
/// Those that version 1 has.
constexpr std::size_t kFirstEases = 37;
#undef TWEEN_NAME

Config seeded(Config config) {
  config.options.handleSeed = 0;
  return config;
}

std::uint64_t hashInTick(std::uint64_t hash, World& world) {
  world.vm.tick(milliseconds(67)).value();
  hash = hashIn(hash, world.hash());
  for (const Event& event : world.vm.events())
    hash = hashIn(hashIn(hash, event.id), std::bit_cast<std::uint32_t>(event.values[1]));
  for (const End& end : world.vm.ends())
    hash = hashIn(hashIn(hash, end.entity), static_cast<std::uint64_t>(end.time.flicks()));
  return hash;
}

}  // namespace

GoldenScene::GoldenScene(const Program& program, Config config, int count)
    : program_(program), count_(count), world_(static_cast<std::size_t>(count), seeded(config)) {
  Vm& vm = world_.vm;
  vm.bind("glow", world_.things, {{"x", &Thing::r}, {"y", &Thing::g}}).value();
  vm.registerEase("custom", [](float t) { return ease::quintOutIn(t); }).value();
  vm.registerInterpolator("glow", [](auto from, auto to, float weight, auto out) {
      for (std::size_t i = 0; i < out.size(); ++i) out[i] = ease::sineIn(weight, from[i], to[i], 1);
    }).value();
}

void GoldenScene::start() {
  Vm& vm = world_.vm;
  vm.addClock().value();
  vm.setRate(kSlow, 0.6).value();
  Random random(1);
  for (Entity entity = 0; entity < world_.things.size(); ++entity) {
    PlayOptions options;
    options.speed = random.pick({1.0, 0.7, 1.9, -1.1});
    options.delay = Time::fromFlicks(random.below(100'000'000));
    options.prime = random.oneIn(5);
    options.clock = random.oneIn(4) ? kSlow : Clock{};
    std::vector<Argument> arguments;
    const std::string_view name = random.pick({"named", "named", "curves", "shapes", "tumble", "sway", "follow"});
    if (name == "named") arguments.emplace_back(*Ease::named(kEases[entity % kFirstEases]));
    if (name == "follow") arguments.emplace_back(Value::fromEntity(entity / 2));
    handles_.push_back(*vm.play(program_.timeline(name), entity, arguments, options));
  }
}

void GoldenScene::command() {
  Vm& vm = world_.vm;
  Random random(static_cast<std::uint64_t>(frame_));
  for (int i = 0; i < 60; ++i) {
    const auto entity = static_cast<Entity>(random.below(count_));
    const PlayOptions fading{.fade = milliseconds(400), .sync = i % 3 == 0};
    switch (i % 10) {
      case 0: vm.play(program_.timeline("shake"), entity).value(); break;
      case 1: vm.play(program_.timeline("sway"), entity, fading).value(); break;
      case 2: vm.play(program_.timeline("named"), entity, {Value(*Ease::smoothStep(3))}, fading).value(); break;
      case 3: vm.pauseAll(entity); break;
      case 4: vm.resumeAll(entity); break;
      case 5: vm.finishAll(entity); break;
      case 6: vm.play(program_.timeline("hop"), entity, {.length = milliseconds(333)}).value(); break;
      default: break;
    }
    if (frame_ >= kMidway) continue;
    if (i % 10 == 7) static_cast<void>(vm.seek(handles_[entity], milliseconds(random.below(100'000))));
    if (i % 10 == 8) static_cast<void>(vm.setSpeed(handles_[entity], -0.3));
  }
}

std::uint64_t GoldenScene::playTo(int frame) {
  for (; frame_ < frame; ++frame_) {
    frame_ == 0 ? start() : command();
    hash_ = hashInTick(hash_, world_);
  }
  return hash_;
}

std::uint64_t playMotion(const Program& program, Config config) {
  constexpr int kEntities = 100;
  World world(kEntities, seeded(config));
  Random random(2);
  std::uint64_t hash = kEmptyHash;
  for (int frame = 0; frame < GoldenScene::kFrames; ++frame) {
    for (int i = 0; i < 30; ++i) {
      const Timeline timeline =
          program.timelineAt(static_cast<std::size_t>(random.below(static_cast<int>(program.timelines().size()))));
      PlayOptions options;
      options.speed = random.pick({1.0, 1.0, 0.7, 1.9});
      options.takeOver = random.oneIn(8);
      options.queue = random.oneIn(4) && !timeline.channel().empty();
      options.fade = milliseconds(random.oneIn(4) && !options.queue ? 300 : 0);
      options.restart = random.oneIn(2);
      options.cut = random.oneIn(4);
      if (random.oneIn(5)) options.weight = random.pick({1.0, 0.4});
      std::vector<Argument> arguments;
      for (const ParameterInfo& parameter : timeline.parameters()) {
        if (parameter.type == Type::kTime && random.oneIn(2))
          arguments.emplace_back(parameter.name, Value::fromTime(milliseconds(100 + random.below(200))));
      }
      const Handle handle =
          world.vm.play(timeline, static_cast<Entity>(random.below(kEntities)), arguments, options).value();
      if (options.weight && random.oneIn(2)) world.vm.setWeight(handle, 0.1, milliseconds(300)).value();
    }
    hash = hashInTick(hash, world);
  }
  return hash;
}

std::uint64_t playClips(const Program& program, const Config& config) {
  constexpr int kCharacters = 20;
  World world(std::size_t{2} * kCharacters, seeded(config));
  Random random(3);
  const std::vector<Timeline> clips = program.timelines();
  std::uint64_t hash = kEmptyHash;
  for (int frame = 0; frame < GoldenScene::kFrames; ++frame) {
    for (int i = 0; i < 3; ++i) {
      const Timeline& clip = clips[static_cast<std::size_t>(random.below(static_cast<int>(clips.size())))];
      const Entity hips = Entity{2} * static_cast<Entity>(random.below(kCharacters));
      PlayOptions options;
      options.fade = milliseconds(random.pick({0, 250}));
      if (clip.length() > 0) options.times = 3;
      world.vm.play(clip, hips, {Value::fromEntity(hips), Value::fromEntity(hips + 1)}, options).value();
    }
    hash = hashInTick(hash, world);
  }
  return hash;
}

void GoldenScene::playToInterruption() {
  Vm& vm = world_.vm;
  for (int i = 0; i < 1000; ++i) vm.play(program_.timeline("hop"), 3).value();
  vm.cancelAll(3);
  vm.play(program_.timeline("named"), 0, {Value(*Ease::named("linear"))}).value();
  vm.play(program_.timeline("curves"), 1).value();
  vm.play(program_.timeline("tumble"), 2).value();
  vm.tick(milliseconds(800)).value();
  vm.play(program_.timeline("sway"), 2, {.fade = milliseconds(400)}).value();
  vm.play(program_.timeline("shake"), 0).value();

  struct Interruption {};
  vm.onEvent([](const Event& event) {
    if (event.name == "done") throw Interruption();
  });
  try {
    vm.tick(milliseconds(200)).value();
  } catch (const Interruption&) {
    vm.onEvent({});
  }
  frame_ = kMidway;
}

void GoldenScene::restoreMidway(std::span<const std::uint8_t> snapshot) {
  world_.vm.restore(snapshot, program_).value();
  frame_ = kMidway;
}

}  // namespace tween::test
