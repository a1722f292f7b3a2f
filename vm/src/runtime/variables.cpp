#include "runtime/variables.hpp"

#include <cmath>
#include <limits>

#include "format/floats.hpp"
#include "format/serialize.hpp"
#include "runtime/variables.inc"

namespace tween::detail {
namespace {

// Names that no source can spell.
constexpr std::array<const char*, 2> kComponents{"variables of floats", "other variables"};

std::shared_ptr<const ProgramData> loadBuiltIn() {
  format::Module module = format::decode(tweens::variables::kBytes).value();
  for (format::Component& component : module.components) {
    if (component.name == "Floats") component.name = kComponents[0];
    if (component.name == "Distance") component.name = kComponents[1];
  }
  for (format::Timeline& timeline : module.timelines) {
    timeline.name = timeline.name == "timer" ? "after" : timeline.name.starts_with("to") ? "to" : "spring";
    if (!timeline.channel.empty()) timeline.channel = kComponents[0];
  }
  return analyse(std::move(module), {std::begin(tweens::variables::kBytes), std::end(tweens::variables::kBytes)});
}

FieldBytes bytesAt(const void* address, FieldType type) {
  FieldBytes bytes{};
  std::memcpy(bytes.data(), address, sizeOf(type));
  return bytes;
}

template <class T>
T numberIn(const FieldBytes& bytes) {
  T number{};
  std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

/// `a - b`, as closely as a float can tell.
float difference(FieldType type, const FieldBytes& a, const FieldBytes& b) {
  return withType(type, [&]<class T>(T /*stored*/) {
    const T x = numberIn<T>(a);
    const T y = numberIn<T>(b);
    if constexpr (std::is_integral_v<T>) {
      const auto size =
          static_cast<float>(static_cast<std::uint64_t>(std::max(x, y)) - static_cast<std::uint64_t>(std::min(x, y)));
      return x < y ? -size : size;
    } else {
      const double wide = x - y;
      return format::isFinite(wide) ? static_cast<float>(std::clamp(wide, -1e37, 1e37)) : 0.0F;
    }
  });
}

/// An integer is rounded and saturated.
FieldBytes sum(FieldType type, const FieldBytes& base, double offset) {
  return withType(type, [&]<class T>(T number) {
    number = numberIn<T>(base);
    if constexpr (std::is_integral_v<T>) {
      const auto wide = static_cast<std::uint64_t>(+number);
      const std::uint64_t room = offset < 0 ? wide - static_cast<std::uint64_t>(std::numeric_limits<T>::min())
                                            : static_cast<std::uint64_t>(std::numeric_limits<T>::max()) - wide;
      const double size = std::abs(offset) + 0.5;
      const std::uint64_t step = size < static_cast<double>(room) ? static_cast<std::uint64_t>(size) : room;
      number = static_cast<T>(offset < 0 ? wide - step : wide + step);
    } else {
      number = static_cast<T>(number + offset);
    }
    return bytesAt(&number, type);
  });
}

}  // namespace

HWY_NOINLINE void Variables::load() {
  const Accessors accessors{
      [this](Entity entity, std::size_t) { return std::optional(distanceOf(entity)); },
      [this](Entity entity, std::size_t, float value) { return setDistance(entity, value), true; }};
  const std::array<Field, 4> fields{{{"x", 0}, {"y", 4}, {"z", 8}, {"w", 12}}};
  core_.host.bind(core_.host.component(kComponents[0]), Anywhere(), fields, {});
  core_.host.bind(core_.host.component(kComponents[1]), accessors, std::span(fields).first(1), {});
  static const std::shared_ptr<const ProgramData> program = loadBuiltIn();
  for (const TimelineData& data : program->timelines) {
    timelines_.push_back(Access::makeTimeline({program, &data}));
    core_.links.of(timelines_.back()).isBuiltIn = true;
  }
}

HWY_NOINLINE HWY_FLATTEN Result<Handle> Variables::play(std::size_t place, Entity entity,
                                                        std::span<const Argument> arguments, const PlayOptions& options,
                                                        const Variable& variable) {
  if (timelines_.empty()) load();
  Handle handle;
  const Result<> played = launcher_.play(timelines_[place], {&entity, 1}, {}, arguments, options, {&handle, 1}, 0, 1);
  if (!played) return played.error();
  const auto id = static_cast<PlaybackId>(handle.id >> 32);
  if (id >= state_.size()) state_.resize(id + std::size_t{1});
  state_[id] = variable;
  return handle;
}

Result<Handle> Variables::play(Place kind, const Aim& aim, std::span<Argument> arguments, const PlayOptions& options,
                               Variable variable) {
  if (aim.variable == nullptr) return Error(ErrorCode::kInvalidArgument, "the variable is a null pointer");
  const Entity entity = Anywhere::entityAt(aim.variable);
  if (aim.type == FieldType::kFloat) {
    Parts target{};
    std::memcpy(target.data(), aim.target, aim.width * sizeof(float));
    arguments[0].value = Value::fromNumbers(std::span(target).first(aim.width));
    return play(kind + aim.width - 1, entity, arguments, options, variable);
  }
  variable.type = aim.type;
  variable.target = variable.last = bytesAt(aim.target, aim.type);
  if (aim.type == FieldType::kDouble && !format::isFinite(numberIn<double>(variable.target)))
    return Error(ErrorCode::kInvalidArgument, "the target is not finite");
  Result<Handle> played = play(kind + std::size_t{4}, entity, arguments, options, variable);
  // A velocity that it has captured goes with a distance from the target before this one.
  if (played && kind == kSpring) {
    const Playback playback = core_.playbacks[core_.playbacks.find(*played)];
    playback.registers()[playback.link.tracks[0].reads[0]] = distanceOf(entity);
  }
  return played;
}

Result<Handle> Variables::to(const Aim& aim, Time length, const ToOptions& options) {
  if (!isSpan(length) || length.flicks() > format::kMaxLength)
    return Error(ErrorCode::kInvalidArgument, "the length must be from 0 to 100 days");
  const std::int64_t times = options.times.value_or(options.pingPong ? kForever : 1);
  if (times > 1 && length.flicks() == 0) return Error(ErrorCode::kNotAllowed, "'to' cannot repeat: it has no length");
  if (const CurveSet* curves = Access::curves(options.ease); curves != nullptr && curves->function != nullptr)
    core_.supply(curves->externEases[0]).ease = curves->function;

  const Variable variable{length.flicks() > 0 ? static_cast<double>(length.flicks()) / Time::kFlicksPerSecond : 1};
  const bool isFinite = times >= 1 && (times == 1 || times <= kMaxTime / length.flicks());
  PlayOptions play{.speed = isFinite ? 1 : 1 / variable.stretch,
                   .delay = options.delay,
                   .length = Time::fromFlicks(isFinite ? length.flicks() * times : 0),
                   .times = times,
                   .pingPong = options.pingPong,
                   .clock = options.clock,
                   .tag = options.tag};
  if (!isFinite) play.length.reset();
  std::array<Argument, 2> arguments{0.0, Value(options.ease)};
  return this->play(kTo, aim, arguments, play, variable);
}

Result<Handle> Variables::spring(const Aim& aim, const SpringOptions& options) {
  if (!isSpan(options.period) || options.period.flicks() == 0)
    return Error(ErrorCode::kInvalidArgument, "the period must be a time above 0");
  if (!format::isFinite(options.bounce) || std::abs(options.bounce) >= 1)
    return Error(ErrorCode::kInvalidArgument, "the bounce must be above -1 and below 1");
  std::array<Argument, 3> arguments{0.0, Value::fromTime(options.period), options.bounce};
  return play(kSpring, aim, arguments, {.delay = options.delay, .clock = options.clock, .tag = options.tag}, {});
}

Result<Handle> Variables::after(Time length, const PlayOptions& options) {
  const Argument argument = Value::fromTime(length);
  // Each has an entity of its own, or they would all share a bucket. It names no variable, and needs none.
  return play(kTimer, ~(core_.playbacks.state().serial + 1), {&argument, 1}, options, {});
}

PlaybackId Variables::holderOf(Entity entity) {
  PlaybackId holder = kNoPlayback;
  core_.playbacks.forEachNaming(entity, [&](const Playback& it, std::uint32_t /*role*/) {
    if (it.link.isBuiltIn && it.link.channel != 0 && it.record.isUnderWay()) holder = it.id;
    return holder == kNoPlayback;
  });
  return holder;
}

float Variables::distanceOf(Entity entity) {
  const PlaybackId id = holderOf(entity);
  if (id == kNoPlayback) return 0;
  Variable& it = state_[id];
  const FieldBytes now = bytesAt(Anywhere::addressOf(entity), it.type);
  // What an integer has lost in rounding is not a write by the host.
  const float distance = now == it.last ? it.lastDistance : difference(it.type, now, it.target);
  if (core_.playbacks.record(id).reads == 0) {
    it.first = now;
    it.firstDistance = distance;
  }
  return distance;
}

void Variables::setDistance(Entity entity, float distance) {
  const PlaybackId id = holderOf(entity);
  if (id == kNoPlayback) return;
  Variable& it = state_[id];
  // From the nearer end, so that both are exact.
  const double travelled = double{distance} - it.firstDistance;
  it.last =
      std::abs(travelled) < std::abs(distance) ? sum(it.type, it.first, travelled) : sum(it.type, it.target, distance);
  it.lastDistance = distance;
  std::memcpy(Anywhere::addressOf(entity), it.last.data(), sizeOf(it.type));
}

}  // namespace tween::detail
