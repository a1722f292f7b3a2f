#include "playback/parameters.hpp"

namespace tween::detail {

Value argumentOf(const Core& core, const Playback& playback, std::size_t parameter) {
  const ParameterInfo& info = playback.timeline().parameters[parameter];
  const std::uint32_t place = playback.timeline().places[parameter];
  if (info.type == Type::kEntity) return Value::fromEntity(playback.entity(place));
  if (info.type == Type::kEase) return core.eases.easeOf(playback.registers()[place]);
  if (info.type == Type::kTime) return Value::fromTime(Time::fromFlicks(playback.timeline().key[place]));
  Parts numbers{};
  for (std::size_t i = 0; i < format::registersOf(info.type); ++i) numbers[i] = playback.registers()[place + i];
  return Value::fromNumbers(std::span(numbers).first(format::registersOf(info.type)));
}

bool hasArgument(const Core& core, const Playback& playback, std::size_t parameter, const Value& value) {
  const Type type = playback.timeline().parameters[parameter].type;
  const Value held = argumentOf(core, playback, parameter);
  if (type == Type::kEase) return isSameEase(held.ease(), value.ease());
  if (type == Type::kTime) return held.time() == value.time();
  if (type == Type::kEntity) return held.entity() == value.entity();
  Parts numbers{};
  copyNumbers(core.kernels, type, value, numbers.data());
  return std::equal(held.numbers().begin(), held.numbers().end(), numbers.begin());
}

HWY_NOINLINE void lookAtTargets(const Kernels& kernels, Playback playback, Look look) {
  const Frame frame{.curves = playback.timeline().curves(), .registers = playback.registers()};
  auto fields = playback.link.followed.begin();
  forEachTracker(playback.timeline(), frame.registers, [&](const format::Tracker& tracker, const TrackerState& state) {
    bool isSeen = tracker.entity != format::kNone && !playback.isGone(tracker.entity);
    Parts seen{};
    for (std::size_t i = 0; isSeen && i < tracker.width; ++i) {
      const HostField& field = *(*fields)[i];
      Parts one{};
      isSeen = field.component->read(playback.entity(tracker.entity), FieldRun::of(field), one);
      seen[i] = one[0];
    }
    if (look == Look::kAtAll || (!isSeen && tracker.entity != format::kNone))
      state.look(kernels, frame, isSeen ? &seen : nullptr);
    ++fields;
  });
}

HWY_NOINLINE void followTargets(const Evaluator& evaluator, Playback playback, Playhead to) {
  forEachTracker(playback.timeline(), playback.registers(), [&](const format::Tracker&, const TrackerState& state) {
    state.follow(evaluator, playback.repeat(), playback.playhead(), to);
  });
}

}  // namespace tween::detail
