#include "tween/sample.hpp"

#include <algorithm>
#include <array>

#include "timeline/arguments.hpp"
#include "timeline/events.hpp"
#include "timeline/overlays.hpp"
#include "timeline/timing.hpp"
#include "timeline/trackers.hpp"

namespace tween {
namespace {

using detail::Flicks;
using detail::TimelineData;

constexpr std::size_t kStackFloats = 2048 + 3;
constexpr std::size_t kMaxCurveArguments = 32;

/// A playback that lives on the stack for one call.
class Sampler {
 public:
  Sampler() {}  // NOLINT(modernize-use-equals-default): the stack is filled only as far as it is used.

  Result<> begin(const Timeline& timeline, std::span<const Argument> given, const SampleOptions& options) {
    const auto data = detail::playable(timeline);
    if (!data) return data.error();
    timeline_ = *data;

    environment_.externs = options.externs;
    const detail::Arguments arguments(*timeline_, given);
    const std::span<float> room = timeline_->workingFloats() <= stack_.size() ? stack_ : options.scratch;
    if (room.size() < timeline_->workingFloats()) {
      return Error(ErrorCode::kInvalidArgument, detail::inQuotes(timeline.name()) + " needs a scratch of " +
                                                    std::to_string(timeline_->workingFloats()) + " floats");
    }
    registers_.first = room.data();
    if (Result<> filled = arguments.fill(kernels_, environment_, room.data(), false); !filled) return filled;
    if (timeline_->code->hasPlace) fillPlace(*timeline_, {options.index, options.count, options.seed}, room.data());
    if (Result<> varied = vary(arguments, options); !varied) return varied;
    if (Result<> filled = fillRest(kernels_, environment_, *timeline_, room.data()); !filled) return filled;
    const auto repeat = detail::chooseRepeat(*timeline_->code, options.times, options.pingPong);
    if (!repeat) return repeat.error();
    repeat_ = *repeat;
    return storeEases(arguments);
  }

  [[nodiscard]] const TimelineData& timeline() const { return *timeline_; }
  [[nodiscard]] const format::Repeat& repeat() const { return repeat_; }
  [[nodiscard]] const detail::Environment& environment() const { return environment_; }
  [[nodiscard]] detail::Evaluator evaluator() const {
    return {kernels_, environment_, *timeline_, registers_, registers_.first + timeline_->layout.count};
  }

  /// As one tick from the beginning would.
  void followTargets(Flicks time) const {
    detail::forEachTracker(*timeline_, registers_, [&](const format::Tracker&, const detail::TrackerState& state) {
      state.look(kernels_, evaluator().frame(), nullptr);
      state.follow(evaluator(), repeat_, {0, {0, false}}, {time, {}});
    });
  }

  /// Passes values, which follow Timeline::fields, through its overlays.
  void showOverlays(const detail::Playhead& playhead, bool isPrimed, std::span<float> values) const {
    const auto valueOf = [&](std::size_t place, std::size_t part) -> float& {
      return values[timeline_->publicPlaceOf(timeline_->code->overlays[timeline_->overlays[place].track].fields[part])];
    };
    detail::OverlayEvaluator(kernels_, environment_, *timeline_, registers_, registers_.first)
        .apply(repeat_, playhead, isPrimed, timeline_->overlays.size(), std::identity(), valueOf);
  }

 private:
  Result<> vary(const detail::Arguments& arguments, const SampleOptions& options) {
    if (Result<> fits = options.weight ? detail::checkWeight(*options.weight) : Result<>(); !fits) return fits;
    if (!options.weight && arguments.keepTimes(registers_.first)) return {};
    detail::TimingKey key;
    arguments.forEachKeyWord(registers_.first, [&](std::int64_t word) { key.push_back(word); });
    variant_ = std::make_unique<detail::Variant>(*timeline_, options.weight.has_value());
    timeline_ = &variant_->data;
    std::vector<format::Number> scratch;
    return key == timeline_->key ? Result<>() : variant_->retime(key, scratch);
  }

  Result<> storeEases(const detail::Arguments& arguments) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < timeline_->parameters.size(); ++i) {
      if (timeline_->parameters[i].type != Type::kEase) continue;
      const detail::CurveSet* curves = detail::Access::curves(arguments[i]->ease());
      const std::uint32_t index = detail::Access::index(arguments[i]->ease());
      registers_[timeline_->places[i]] =
          curves != nullptr ? detail::easeIdOf(detail::kArgumentEases, count) : static_cast<float>(index);
      if (curves == nullptr) continue;
      if (count == eases_.size())
        return Error(ErrorCode::kLimit, "immediate mode takes at most 32 ease arguments that are not named eases");
      eases_[count++] = {detail::curvesOf(*curves), index};
    }
    environment_.eases[detail::kArgumentEases] = std::span(eases_).first(count);
    return {};
  }

  const detail::Kernels& kernels_ = detail::kernels();
  const TimelineData* timeline_ = nullptr;
  std::unique_ptr<detail::Variant> variant_;
  format::Repeat repeat_;
  detail::Environment environment_;
  detail::Registers registers_;
  std::array<detail::CurveRef, kMaxCurveArguments> eases_;
  std::array<float, kStackFloats> stack_;
};

void weigh(const TimelineData& timeline, std::vector<float> beneath, float weight, std::span<float> values) {
  for (const detail::FirstTouch& touch : timeline.overlays) {
    const format::Track& track = timeline.code->overlays[touch.track];
    const auto placeOf = [&](std::size_t part) { return timeline.publicPlaceOf(track.fields[part]); };
    detail::Parts first{};
    detail::Parts second{};
    for (std::size_t i = 0; i < track.fields.size(); ++i) {
      first[i] = beneath[placeOf(i)];
      second[i] = values[placeOf(i)];
    }
    const detail::Parts mixed = detail::kernels().mix(detail::weighedAs(track.kind), first, second, weight);
    for (std::size_t i = 0; i < track.fields.size(); ++i) beneath[placeOf(i)] = values[placeOf(i)] = mixed[i];
  }
}

Error badTime() { return Error(ErrorCode::kInvalidArgument, "a time must be finite, and within 100 years"); }

}  // namespace

std::size_t scratchSize(const Timeline& timeline) {
  const std::size_t floats = timeline ? detail::Access::data(timeline)->original().workingFloats() : 0;
  return floats > kStackFloats ? floats : 0;
}

Result<Sample> sample(const Timeline& timeline, Time time, std::span<const float> first, std::span<float> values,
                      std::span<const Argument> arguments, const SampleOptions& options) {
  Sampler sampler;
  if (const Result<> begun = sampler.begin(timeline, arguments, options); !begun) return begun.error();
  const TimelineData& data = sampler.timeline();
  const format::Timeline& code = *data.code;
  if (const Result<> supplied = detail::checkExterns(data, sampler.environment()); !supplied) return supplied.error();
  if (!detail::isValid(time)) return badTime();
  const std::span<const FieldInfo> fields = data.publicFields();
  if (values.size() != fields.size() || (!first.empty() && first.size() != values.size())) {
    return Error(ErrorCode::kInvalidArgument, detail::inQuotes(code.name) + " has " + std::to_string(fields.size()) +
                                                  " fields: the first values and the results need as many");
  }

  const detail::Evaluator evaluator = sampler.evaluator();
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = first.empty() ? fields[i].defaultValue : first[i];
  const auto readTrack = [&](const format::Track& track) {
    detail::Parts read{};
    for (std::size_t i = 0; i < track.fields.size(); ++i) read[i] = values[data.publicPlaceOf(track.fields[i])];
    if (track.kind == format::TrackKind::kQuat) read = detail::kernels().normalize(read);
    for (std::size_t i = 0; i < track.fields.size(); ++i)
      evaluator.frame().registers[data.layout.reads + track.fields[i]] = read[i];
  };
  std::ranges::for_each(code.tracks, readTrack);
  std::ranges::for_each(code.overlays, readTrack);

  const Flicks length = format::totalLength(sampler.repeat());
  const Flicks local = std::clamp(time.flicks(), Flicks{0}, length);
  const bool started = time.flicks() >= 0;
  sampler.followTargets(local);
  for (const detail::FirstTouch& touch : data.touches) {
    const format::Track& track = code.tracks[touch.track];
    const detail::TrackTimes times(data, track.block, sampler.repeat());
    const bool reached = started && local >= touch.time;
    detail::Cursor cursor;
    if (reached) times.locate({local, {}}, cursor);
    if (options.prime && touch.hasFrom && (!reached || cursor.instruction == nullptr)) {
      times.locateFirst(cursor);
    } else if (!reached) {
      continue;
    }
    const detail::Parts value = evaluator.valueAt(track, cursor);
    for (std::size_t i = 0; i < track.fields.size(); ++i) values[data.publicPlaceOf(track.fields[i])] = value[i];
  }
  if (!code.overlays.empty() && (started ? local < length : options.prime)) {
    const std::vector<float> beneath(values.begin(), options.weight ? values.end() : values.begin());
    sampler.showOverlays({local, started ? detail::Substep{} : detail::Substep{0, false}}, options.prime, values);
    if (options.weight) weigh(data, beneath, static_cast<float>(*options.weight), values);
  }

  if (!started) return Sample{};
  const detail::Progress progress = detail::progressOf(code, sampler.repeat(), local);
  return Sample{true, local == length, progress.fraction, progress.at.cycle, progress.step};
}

Result<std::uint64_t> eventsBetween(const Timeline& timeline, Time from, Time to, std::span<Event> events,
                                    std::span<const Argument> arguments, const SampleOptions& options) {
  Sampler sampler;
  if (const Result<> begun = sampler.begin(timeline, arguments, options); !begun) return begun.error();
  if (!detail::isValid(from) || !detail::isValid(to)) return badTime();
  const TimelineData& data = sampler.timeline();
  const detail::Events all(data, sampler.repeat(), false);
  const detail::Evaluator evaluator = sampler.evaluator();

  const bool backwards = to < from;
  const Flicks first = backwards ? to.flicks() : from.flicks() + 1;
  const Flicks last = backwards ? from.flicks() - 1 : to.flicks();
  std::size_t filled = 0;
  const auto add = [&](Event event, Flicks time) {
    event.time = Time::fromFlicks(time);
    event.backwards = backwards;
    if (filled < events.size()) events[filled++] = event;
    return filled < events.size();
  };
  for (Flicks time = backwards ? all.previous(last) : all.next(first);
       time >= first && time <= last && filled < events.size();
       time = backwards ? all.previous(time - 1) : all.next(time + 1)) {
    all.visit(time, backwards, [&](const format::Emit& emit, detail::Substep, std::span<const std::int64_t> periods) {
      return add(evaluator.eventOf(emit, periods), time);
    });
  }

  const Flicks end = backwards ? 0 : format::totalLength(sampler.repeat());
  const bool completes =
      data.code->onComplete != format::kNone && sampler.repeat().cycles != kForever && end >= first && end <= last;
  if (completes) add({.name = data.module().events[data.code->onComplete]}, end);
  return detail::saturatingAdd(all.count(first, last), completes ? 1 : 0);
}

}  // namespace tween
