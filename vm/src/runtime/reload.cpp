#include "runtime/reload.hpp"

#include <algorithm>
#include <map>

#include "format/floats.hpp"
#include "playback/image.hpp"
#include "playback/parameters.hpp"

namespace tween::detail {
namespace {

/// What a playback has of one field.
struct Known {
  float read = 0;
  float shown = 0;
  /// As last written to its layer, which an argument that changed in a hold has left alone.
  float layered = 0;
  /// Read for `prime`, and its turn has not yet come.
  bool isOnlyPrimed = false;
};
/// By entity parameter and field.
using Pose = std::map<std::pair<std::string_view, std::string_view>, Known>;

Pose::key_type keyOf(const Playback& playback, std::uint32_t field) {
  return {playback.timeline().fields[field].entity, playback.timeline().fields[field].name};
}

/// Calls `visit(track, link, values)` for each track that a playback has read, with its values at the playhead.
template <class Visit>
void forEachValue(Stage& stage, const Playback& playback, Visit visit) {
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  for (std::size_t touch = 0; touch < touches.size(); ++touch) {
    if (!playback.hasRead(touch)) continue;
    const std::uint32_t track = touches[touch].track;
    Place place;
    playback.times(track).locate(playback.mark(), place);
    visit(playback.code().tracks[track], playback.link.tracks[track], stage.valueAt(playback, touch, place));
  }
}

/// Moves one playback to another timeline.
class Transfer {
 public:
  Transfer(Runtime& runtime, Slot slot) : runtime_(runtime), stage_(runtime.stage), slot_(slot) {}

  /// Changes nothing.
  Result<> prepare(const Timeline& timeline) {
    const Playback old = stage_.playbacks[slot_];
    if (!timeline)
      return Error(ErrorCode::kNotFound, "the new program has no timeline called " + inQuotes(old.code().name));
    link_ = &stage_.links.of(timeline);
    const format::Timeline& code = *link_->code;
    if (code.additive != old.code().additive) {
      return Error(ErrorCode::kNotAllowed,
                   inQuotes(code.name) + (code.additive ? " has become additive" : " is no longer additive"));
    }
    if (Result<> bound = stage_.links.check(*link_, stage_.environment()); !bound) return bound;

    // What `play` put in place of the timeline's own repeat stays.
    const format::Repeat own = old.code().repeat;
    const Result<format::Repeat> repeat =
        chooseRepeat(code, old.record.cycles != own.cycles ? old.record.cycles : code.repeat.cycles,
                     old.record.pingPong != own.pingPong ? old.record.pingPong : code.repeat.pingPong);
    if (!repeat) return repeat.error();
    repeat_ = *repeat;

    for (std::size_t i = 0; i < old.timeline().parameters.size(); ++i) {
      const ParameterInfo& parameter = old.timeline().parameters[i];
      const Result<std::size_t> place = findParameter(*link_->data, parameter.name);
      // An argument that is the old default follows the default.
      const bool isDefault = parameter.defaultValue && hasArgument(stage_, old, i, *parameter.defaultValue);
      if (!place || (isDefault && link_->data->parameters[*place].defaultValue)) continue;
      arguments_.emplace_back(parameter.name, argumentOf(stage_, old, i));
    }
    const Arguments arguments(*link_->data, arguments_);
    if (Result<> fits = arguments.check(stage_.environment(), true); !fits) return fits;
    return stage_.tryArguments(*link_->data, [&](std::size_t i) { return *arguments[i]; });
  }

  void carryOut() {
    const Playback old = stage_.playbacks[slot_];
    runtime_.mixer.settle(old);
    const Pose pose = poseOf(old);
    const bool wasLayered = old.record.layered != 0;
    runtime_.mixer.removeLayer(old, false);
    const std::uint32_t fade = old.record.fade;
    const Image before = capture(stage_, old);
    const TimelineData& oldTimeline = old.timeline();
    stage_.playbacks.vacate(slot_);

    const Playback playback = install(stage_, slot_, *link_, imageAfter(before, oldTimeline));
    for (std::size_t i = 0; i < playback.timeline().parameters.size(); ++i) {
      const Type type = playback.timeline().parameters[i].type;
      if (isNumeric(type)) storeArgument(stage_, playback, i, *Arguments(*link_->data, arguments_)[i]);
    }
    stage_.evaluator(playback).setUp();
    if (playback.record.phase != Phase::kWaiting) playback.record.reads = readsFor(playback, pose);
    takeReads(playback, pose);
    if (playback.record.phase == Phase::kRunning && !playback.isInInstant())
      Lifecycle::aim(playback, playback.position());

    playback.record.fade = fade;
    if (Fade* owned = runtime_.mixer.fades().ownedBy(playback)) {
      runtime_.mixer.fades().match(*owned, Fades::frozenFieldsOf(*owned));
      if (playback.record.phase != Phase::kWaiting) readShared(playback, *owned, pose);
    }
    runtime_.lifecycle.adopt(playback);
    show(playback, pose);
    if (wasLayered) {
      runtime_.mixer.mix(playback);
      runtime_.mixer.addLayer(playback, false);
    }
  }

 private:
  Pose poseOf(const Playback& playback) {
    Pose pose;
    forEachValue(stage_, playback, [&](const format::Track& track, const TrackLink& link, const Parts& values) {
      const auto index = static_cast<std::size_t>(&track - playback.code().tracks.data());
      for (std::size_t i = 0; i < link.run.width; ++i) {
        pose[keyOf(playback, track.fields[i])] = {
            playback.registers()[playback.timeline().layout.reads + track.fields[i]], values[i],
            playback.code().additive ? Layers::valueOf(playback, track.fields[i]) : 0,
            playback.timeline().touchOfTrack[index] >= playback.record.reads};
      }
    });
    return pose;
  }

  /// All but its numeric arguments and its reads.
  [[nodiscard]] Image imageAfter(const Image& before, const TimelineData& old) const {
    const TimelineData& timeline = *link_->data;
    Image image = before;
    image.cycles = repeat_.cycles;
    image.set(Image::kPingPong, repeat_.pingPong);
    image.reads = 0;
    image.entities.resize(1);
    image.eases.clear();
    const Arguments arguments(timeline, arguments_);
    for (std::size_t i = 0; i < timeline.parameters.size(); ++i) {
      if (timeline.parameters[i].type == Type::kEase) image.eases.push_back(arguments[i]->ease());
      if (timeline.parameters[i].type != Type::kEntity) continue;
      image.entities.push_back(before.entities[old.places[*findParameter(old, timeline.parameters[i].name)]]);
    }

    image.registers.assign(link_->registers, 0);
    const auto chases =
        std::span(image.registers).subspan(timeline.layout.chases, timeline.layout.derived - timeline.layout.chases);
    std::fill(chases.begin(), chases.end(), format::kNotANumber);
    const auto isAlike = [](const format::Chase& a, const format::Chase& b) {
      return a.width == b.width && a.entity == b.entity;
    };
    if (std::equal(old.code->chases.begin(), old.code->chases.end(), timeline.code->chases.begin(),
                   timeline.code->chases.end(), isAlike)) {
      std::copy_n(before.registers.begin() + old.layout.chases, chases.size(), chases.begin());
    }
    placePlayhead(image);
    return image;
  }

  void placePlayhead(Image& image) const {
    const Flicks length = format::totalLength(repeat_);
    const bool backwards = image.has(Image::kBackwards);
    Flicks time = std::clamp(image.mark.time, repeat_.cycles == kForever ? -kMaxTime : 0, length);
    if (image.phase == Phase::kWaiting && !image.has(Image::kSynced)) time = backwards && length != kNever ? length : 0;
    if (image.phase == Phase::kFinished && !backwards && length != kNever) time = length;
    const bool isInInstant = image.mark.time == image.target && image.fired != kAllFired;
    if (time != image.mark.time || image.motion.base > length ||
        (image.motion.base < 0 && repeat_.cycles != kForever)) {
      image.motion.base = time;
      if (image.phase == Phase::kRunning && !image.has(Image::kPaused))
        image.motion.anchor = stage_.clocks.timeAt(image.clock, stage_.now);
    }
    image.mark.time = image.target = time;
    if (!isInInstant) image.fired = kAllFired;
  }

  /// The touches that lie behind it, and those after them that the old timeline had got to.
  static std::uint32_t readsFor(const Playback& playback, const Pose& pose) {
    const std::vector<FirstTouch>& touches = playback.timeline().touches;
    std::uint32_t count = Lifecycle::touchesBy(playback, playback.position());
    // Those of an instant that it is still in are read as it leaves.
    while (playback.isInInstant() && count > 0 && touches[count - 1].time == playback.position()) --count;
    const auto isKnown = [&](std::uint32_t field) {
      const auto known = pose.find(keyOf(playback, field));
      return known != pose.end() && !known->second.isOnlyPrimed;
    };
    for (; count < touches.size(); ++count) {
      const std::vector<std::uint32_t>& fields = playback.code().tracks[touches[count].track].fields;
      if (!std::all_of(fields.begin(), fields.end(), isKnown)) break;
    }
    return count;
  }

  /// What the old timeline had read stands. Anything else is read now.
  void takeReads(const Playback& playback, const Pose& pose) {
    const TimelineData& timeline = playback.timeline();
    for (std::size_t touch = 0; touch < timeline.touches.size(); ++touch) {
      if (!playback.hasRead(touch)) continue;
      const format::Track& track = playback.code().tracks[timeline.touches[touch].track];
      const TrackLink& link = playback.link.tracks[timeline.touches[touch].track];
      Parts values{};
      stage_.read(playback, link, values);
      for (std::size_t i = 0; i < link.run.width; ++i) {
        const auto known = pose.find(keyOf(playback, track.fields[i]));
        if (known != pose.end()) values[i] = known->second.read;
      }
      // Normalising a rotation twice could change its last bit.
      const Parts taken = storeRead(stage_.kernels, timeline, playback.registers(), track, values);
      for (std::size_t i = 0; i < link.run.width; ++i) {
        const float difference = taken[i] - values[i];
        if (difference > -1e-6F && difference < 1e-6F)
          playback.registers()[timeline.layout.reads + track.fields[i]] = values[i];
      }
    }
  }

  void readShared(const Playback& playback, const Fade& fade, const Pose& pose) {
    playback.record.reads = std::max(playback.record.reads, Fades::sharedTouches(fade));
    takeReads(playback, pose);
  }

  /// Writes the tracks whose values the new timeline changes. The others may be the host's by now.
  void show(const Playback& playback, const Pose& pose) {
    forEachValue(stage_, playback, [&](const format::Track& track, const TrackLink& link, const Parts& values) {
      Parts kept{};
      bool hasChanged = false;
      for (std::size_t i = 0; i < link.run.width; ++i) {
        const auto known = pose.find(keyOf(playback, track.fields[i]));
        hasChanged |= known == pose.end() || !format::sameBits(known->second.shown, values[i]);
        if (known != pose.end()) kept[i] = known->second.layered;
      }
      if (playback.code().additive) return Layers::setValue(playback, track, hasChanged ? values : kept);
      if (hasChanged && playback.record.isUnderWay() && !playback.record.hasFade())
        stage_.write(playback, link, values);
    });
  }

  Runtime& runtime_;
  Stage& stage_;
  Slot slot_;
  Link* link_ = nullptr;
  format::Repeat repeat_;
  std::vector<Argument> arguments_;
};

}  // namespace

Result<ReloadReport> reload(Runtime& runtime, const Program& old, const Program& replacement) {
  const ProgramData* program = Access::data(old).get();
  if (program == nullptr || Access::data(replacement) == nullptr) {
    return Error(ErrorCode::kInvalidArgument, "reload was given a program that has not been loaded");
  }
  Playbacks& playbacks = runtime.stage.playbacks;
  std::vector<Slot> slots;
  playbacks.forEach([&](Slot slot) {
    const Record& record = playbacks.record(slot);
    if (playbacks[slot].timeline().program == program && (record.isUnderWay() || record.isKept()))
      slots.push_back(slot);
  });
  std::sort(slots.begin(), slots.end(),
            [&](Slot a, Slot b) { return playbacks.record(a).serial < playbacks.record(b).serial; });

  ReloadReport report;
  std::map<const TimelineData*, Timeline> successors;
  for (const Slot slot : slots) {
    const Playback playback = playbacks[slot];
    const auto [successor, isNew] = successors.try_emplace(&playback.timeline());
    if (isNew) successor->second = replacement.timeline(playback.code().name);
    Transfer transfer(runtime, slot);
    if (const Result<> fits = transfer.prepare(successor->second)) {
      transfer.carryOut();
    } else {
      report.cancelled.push_back({playback.handle(), fits.error()});
      if (!runtime.transport.cancel(playback)) runtime.transport.release(playback);
    }
  }
  return report;
}

}  // namespace tween::detail
