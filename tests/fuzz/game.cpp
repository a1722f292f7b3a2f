#include "game.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "targets.hpp"

namespace tween::fuzz {
namespace {

constexpr std::size_t kEntities = 40;

struct Thrown {};

float square(float t) { return t * t; }

void mix(std::span<const float> from, std::span<const float> to, float weight, std::span<float> out) {
  require(from.size() == out.size() && to.size() == out.size(), "an interpolator's spans have one size");
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = from[i] + (to[i] - from[i]) * weight;
}

}  // namespace

Game::Game(Program program, unsigned seed)
    : program_(std::move(program)), random_(seed), steps_(seed), vm_({.maxEventsPerTick = 200, .handleSeed = 1}) {
  bindAll();
  clock_ = vm_.addClock(vm_.addClock().value()).value();
  vm_.onEvent([this](const Event& event) {
    require(event.valueCount <= event.values.size(), "an event has at most four numbers");
    if (throws_) throw Thrown();
    handles_.push_back(event.handle);
    if (random_() % 32 == 0) command();
  });
}

void Game::bindAll() {
  std::map<std::string, std::vector<Field>> layouts;
  for (const FieldInfo& field : program_.fields()) {
    std::vector<Field>& layout = layouts[std::string(field.component)];
    if (field.isExtern && layout.empty()) externs_.push_back({.name = field.component, .interpolator = mix});
    layout.push_back({field.field, layout.size() * sizeof(float)});
  }
  for (const auto& [name, layout] : layouts) {
    // A heap block of the exact size, so that AddressSanitizer sees a stray write.
    std::vector<float>& numbers = components_[name] = std::vector<float>(kEntities * layout.size());
    std::iota(numbers.begin(), numbers.end(), 1.F);
    vm_.bind(name, StridedArray{numbers.data(), layout.size() * sizeof(float), kEntities}, layout,
             {.listChanges = true});
  }
  for (const Extern& property : externs_) vm_.registerInterpolator(property.name, mix);
  for (const std::string_view name : program_.externEases()) {
    externs_.push_back({.name = name, .ease = square});
    vm_.registerEase(name, square);
  }
}

std::vector<Argument> Game::argumentsFor(const Timeline& timeline) {
  std::vector<Argument> arguments;
  for (const ParameterInfo& parameter : timeline.parameters()) {
    if (parameter.defaultValue && random_() % 2 == 0) continue;
    Value value = oneOf(random_, {0.5, 3.0, -2.0, 0.0, 3e38});
    if (parameter.type == Type::kEntity) value = Value::fromEntity(random_() % kEntities);
    if (parameter.type == Type::kEase) value = Ease::named("backOut").value();
    if (parameter.type == Type::kQuat) value = Value(0, 0.6, 0, 0.8);
    arguments.emplace_back(parameter.name, value);
  }
  return arguments;
}

PlayOptions Game::anyOptions() {
  return oneOf<PlayOptions>(random_, {{},
                                      {.keep = true},
                                      {.speed = -1.5},
                                      {.delay = 0.1, .prime = true},
                                      {.length = Time(0.5)},
                                      {.times = 3, .pingPong = true},
                                      {.times = kForever},
                                      {.clock = clock_},
                                      {.fade = 2.0},
                                      {.fade = 0.3, .sync = true},
                                      {.fade = 0.3, .restart = true, .weight = 1},
                                      {.takeOver = true, .cut = true},
                                      {.queue = true},
                                      {.weight = 0.5, .index = 2, .count = 3, .seed = 4}});
}

Time Game::anyTime(Time length) {
  const std::int64_t flicks = length == Time::forever() ? Time(1000).flicks() : length.flicks();
  return Time::fromFlicks(
      oneOf<std::int64_t>(random_, {0, 1, flicks / 7, flicks / 3, flicks / 2, flicks - flicks / 9, flicks}));
}

void Game::start(const Timeline& timeline) {
  for (int i = 0; i < 3; ++i) {
    const auto arguments = argumentsFor(timeline);
    const Entity entity = random_() % 2;
    if (const auto handle = vm_.play(timeline, entity, arguments, anyOptions())) handles_.push_back(*handle);
  }
  if (random_() % 4 != 0) return;
  std::array<Entity, kEntities> crowd{};
  std::iota(crowd.begin(), crowd.end(), 0);
  const Time stagger = oneOf(random_, {0.0, 0.01});
  vm_.playMany(timeline, crowd, stagger, argumentsFor(timeline));
}

void Game::command() {
  const Handle handle = handles_.empty() ? Handle() : handles_[random_() % handles_.size()];
  const auto info = vm_.info(handle);
  const Timeline timeline = info ? program_.timeline(info->timeline) : Timeline();
  const Entity entity = random_() % 3;
  switch (random_() % 18) {
    case 0: vm_.pause(handle); break;
    case 1: vm_.resumeAll(entity); break;
    case 2: vm_.cancel(handle); break;
    case 3: vm_.finish(handle); break;
    case 4: vm_.finishAll(entity); break;
    case 5: vm_.setSpeed(handle, oneOf(random_, {0.0, -1.0, 0.3, 1e6})); break;
    case 6: vm_.setTimes(handle, oneOf<std::int64_t>(random_, {1, 4, kForever})); break;
    case 7: vm_.remove(entity); break;
    case 8: vm_.release(handle); break;
    case 9: vm_.settle(entity); break;
    case 10: vm_.setRate(clock_, oneOf(random_, {0.0, 0.5, 1e3})); break;
    case 11:
      for (const Argument& argument : argumentsFor(timeline)) vm_.setArgument(handle, argument.name, argument.value);
      break;
    case 12:
      for (const LabelInfo& label : timeline.labels()) vm_.seekLabel(handle, label.name);
      break;
    case 13: vm_.setWeight(handle, oneOf(random_, {0.0, 0.5, -1e3}), oneOf(random_, {0.0, 0.3})); break;
    default: vm_.seek(handle, anyTime(info ? info->length : Time()));
  }
}

void Game::step() {
  require(vm_.tick(oneOf(random_, {0.0, 1e-9, 0.016, 0.016, 0.1, 0.25, 0.5, 1.0, 1e6})).ok(), "a tick succeeds");
  if (random_() % 2 == 0) command();
}

void Game::stepAndRollBack() {
  const std::vector<std::uint8_t> snapshot = vm_.save().value();
  require(vm_.save(checkpoint_).ok(), "a checkpoint can be saved between ticks");
  const auto components = components_;
  const std::mt19937 random = random_;
  const std::size_t handles = handles_.size();
  step();
  for (const auto& [name, numbers] : components) std::copy(numbers.begin(), numbers.end(), components_[name].begin());
  random_ = random;
  handles_.resize(handles);

  require(vm_.restore(snapshot, program_).ok(), "a Vm restores its own snapshot");
  const std::vector<std::uint8_t> expected = vm_.save().value();
  require(vm_.restore(checkpoint_).ok(), "a Vm restores its own checkpoint");
  require(vm_.save().value() == expected, "a checkpoint restores what a snapshot does");
}

void Game::act(int ticks) {
  for (int i = 0; i < ticks; ++i) {
    if (++steps_ % 5 == 0) stepAndRollBack();
    step();
  }
}

void Game::burst(const Timeline& timeline) {
  const auto arguments = argumentsFor(timeline);
  for (Entity i = 0; i < 30 * kEntities; ++i) {
    if (const auto handle = vm_.play(timeline, i % kEntities, arguments)) vm_.cancel(*handle);
  }
}

bool Game::tickUntilEvent(Time dt) {
  bool hasThrown = false;
  throws_ = true;
  try {
    vm_.tick(dt).value();
  } catch (const Thrown&) {
    hasThrown = true;
  }
  throws_ = false;
  return hasThrown;
}

void Game::sampleAll(const Timeline& timeline) {
  const auto arguments = argumentsFor(timeline);
  std::vector<float> scratch(scratchSize(timeline));
  std::vector<float> values(timeline.fields().size());
  std::array<Event, 8> events;
  const PlayOptions like = anyOptions();
  const SampleOptions options{like.times, like.pingPong, like.prime, externs_,
                              scratch,    like.weight,   like.index, like.count};
  Time before = -1;
  for (int i = 0; i < 4; ++i) {
    const Time time = anyTime(timeline.length());
    sample(timeline, time, {}, values, arguments, options);
    eventsBetween(timeline, before, time, events, arguments, options);
    before = time;
  }
}

void exercise(const Program& program, unsigned seed) {
  Game game(program, seed);
  for (const Timeline& timeline : program.timelines()) {
    game.sampleAll(timeline);
    game.start(timeline);
    game.act(6);
  }
}

}  // namespace tween::fuzz
