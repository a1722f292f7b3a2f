#include "persist/reload.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "format/floats.hpp"
#include "format/sort.hpp"
#include "persist/saved_playback.hpp"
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

Pose::key_type keyOf(const Playback& playback, const LinkedTrack& track, std::size_t part) {
  const FieldInfo& field = playback.timeline().fields[track.reads[part] - playback.timeline().layout.reads];
  return {field.entity, field.name};
}

/// Moves one playback to another timeline.
class Transfer {
 public:
  Transfer(Runtime& runtime, PlaybackId id) : runtime_(runtime), core_(runtime.core), id_(id) {}

  /// Changes nothing.
  Result<> prepare(const Timeline& timeline) {
    const Playback old = core_.playbacks[id_];
    if (!timeline)
      return Error(ErrorCode::kNotFound, "the new program has no timeline called " + inQuotes(old.code().name));
    link_ = &core_.links.of(timeline);
    const bool hasWeight = old.hasOverlays() && core_.playbacks.weight(old) != Weight();
    if (old.timeline().isWeighted || hasWeight) link_ = &core_.links.weighted(*link_);
    if (link_->isAdditive != old.link.isAdditive) {
      return Error(ErrorCode::kNotAllowed,
                   inQuotes(timeline.name()) + (link_->isAdditive ? " has become additive" : " is no longer additive"));
    }
    if (old.has(kBackwards) && link_->data->hasFollowers) return refuseFollower(*link_, "run backwards");
    if (Result<> bound = core_.links.check(*link_); !bound) return bound;
    if (Result<> fits = takeArguments(old); !fits) return fits;
    const format::Timeline& code = *link_->code;

    // What `play` put in place of the timeline's own repeat stays.
    const format::Repeat own = old.code().repeat;
    const Result<format::Repeat> repeat =
        chooseRepeat(code, old.record.cycles != own.cycles ? old.record.cycles : code.repeat.cycles,
                     old.has(kPingPong) != own.pingPong ? old.has(kPingPong) : code.repeat.pingPong);
    if (!repeat) return repeat.error();
    repeat_ = *repeat;
    return {};
  }

  /// Fills in the registers, and goes on to the link that has their times.
  Result<> takeArguments(const Playback& old) {
    for (std::size_t i = 0; i < old.timeline().parameters.size(); ++i) {
      const ParameterInfo& parameter = old.timeline().parameters[i];
      const Result<std::size_t> place = findParameter(*link_->data, parameter.name);
      // An argument that is the old default follows the default.
      const bool isDefault = parameter.defaultValue && hasArgument(core_, old, i, *parameter.defaultValue);
      if (!place || (isDefault && link_->data->parameters[*place].defaultValue)) continue;
      arguments_.emplace_back(parameter.name, argumentOf(core_, old, i));
    }
    registers_.resize(link_->data->workingFloats());
    const Arguments arguments(*link_->data, arguments_);
    if (Result<> fits = arguments.fill(core_.kernels, core_.environment, registers_.data()); !fits) return fits;
    if (link_->code->hasPlace) fillPlace(*link_->data, {.seed = old.record.serial}, registers_.data());
    for (std::size_t i = 0; link_->code->hasPlace && old.code().hasPlace && i < format::kPlaceRegisters; ++i)
      registers_[link_->data->layout.place + i] = old.registers()[old.timeline().layout.place + i];
    const Result<Link*> retimed = core_.links.retimed(*link_, arguments, registers_.data());
    if (!retimed) return retimed.error();
    link_ = *retimed;
    return fillRest(core_.kernels, core_.environment, *link_->data, registers_.data());
  }

  void carryOut() {
    Mixer& mixer = runtime_.mixer;
    const Playback old = core_.playbacks[id_];
    mixer.settle(old);
    const Pose pose = poseOf(old);
    const SavedPlayback saved = savedAfter(capture(core_, mixer, old), old.link);
    std::set<Pose::key_type> oldFields;
    for (const FieldInfo& field : old.timeline().fields) oldFields.emplace(field.entity, field.name);
    const bool keepsTargets = haveSameTrackers(old.link, *link_);
    const bool inFade = old.has(kInFade);
    // The cells stay meanwhile, so that no base is rounded on its way through the host's memory.
    std::vector<Entity> layeredOn;
    for (std::uint32_t role = 0; (old.has(kLayered) || old.hasOverlays()) && role < old.roles(); ++role)
      layeredOn.push_back(old.entity(role));
    const bool isLayer = old.link.isAdditive && (old.record.isUnderWay() || inFade);
    mixer.unplace(old);
    mixer.unstackOverlays(old);
    if (inFade) mixer.unstackFade(old);
    old.record.clear(kInFade);
    core_.playbacks.vacate(old);

    const Playback playback = install(core_, id_, *link_, saved);
    Record& record = playback.record;
    const bool hasStarted = record.phase() != Phase::kWaiting;
    if (hasStarted) record.reads = readsFor(playback, pose);
    if (record.phase() == Phase::kRunning && !playback.isAtStop()) Lifecycle::aim(playback, playback.position());
    record.set(kInFade, inFade);
    if (inFade) {
      Fade& fade = mixer.fades().of(playback);
      mixer.stackFade(playback, mixer.fades().freeze(fade, false));
      if (hasStarted) record.reads = std::max(record.reads, mixer.fades().sharedTouches(fade));
    }
    if (record.phase() == Phase::kRunning || (isLayer && (hasStarted || record.has(kHasPrimed)))) mixer.place(playback);
    for (const LinkedTrack& track : playback.link.tracks) {
      for (std::size_t i = 0; i < track.run.width; ++i) {
        if (!oldFields.contains(keyOf(playback, track, i)))
          mixer.yieldClaim(playback, track.role, *track.run.fields[i]);
      }
    }
    takeReads(playback, pose);
    mixer.stackOverlays(playback);
    if (!keepsTargets && playback.showsOverlays() && playback.hasTrackers()) mixer.readForOverlays(playback.id);
    if (!keepsTargets) runtime_.lifecycle.look(playback.id);
    forEachTracker(playback.timeline(), playback.registers(), [&](const format::Tracker&, const TrackerState& state) {
      if (hasStarted || record.has(kHasPrimed))
        state.fillIn(core_.evaluator(playback), playback.repeat(), playback.playhead());
    });
    runtime_.lifecycle.reschedule(playback);

    show(playback, pose);
    for (std::uint32_t role = 0; (record.has(kLayered) || playback.hasOverlays()) && role < playback.roles(); ++role)
      layeredOn.push_back(playback.entity(role));
    for (const Entity entity : layeredOn) {
      if (const StackId stack = mixer.stacks().find(entity); stack != kNoStack) mixer.show(stack);
    }
  }

 private:
  Pose poseOf(const Playback& playback) {
    Pose pose;
    core_.forEachValue(playback, [&](std::size_t touch, const LinkedTrack& track, const Parts& values) {
      for (std::size_t i = 0; i < track.run.width; ++i) {
        pose[keyOf(playback, track, i)] = {playback.registers()[track.reads[i]], values[i],
                                           playback.link.isAdditive ? playback.output(track.column + i) : 0,
                                           touch >= playback.record.reads};
      }
    });
    return pose;
  }

  static bool haveSameTrackers(const Link& a, const Link& b) {
    const auto isAlike = [](const format::Tracker& x, const format::Tracker& y) {
      return x.width == y.width && x.spring.size() == y.spring.size() && x.entity == y.entity &&
             (x.entity != format::kNone || x.value == y.value);
    };
    return a.followed == b.followed && std::ranges::equal(a.code->trackers, b.code->trackers, isAlike);
  }

  /// All but its reads.
  [[nodiscard]] SavedPlayback savedAfter(const SavedPlayback& before, const Link& oldLink) const {
    const TimelineData& old = *oldLink.data;
    const TimelineData& timeline = *link_->data;
    SavedPlayback saved = before;
    saved.cycles = repeat_.cycles;
    saved.set(kPingPong, repeat_.pingPong);
    if (old.code->takesOver != timeline.code->takesOver) saved.set(kTakesOver, timeline.code->takesOver);
    saved.reads = 0;
    saved.set(kLayered, false);
    saved.entities.resize(1);
    saved.eases.clear();
    const Arguments arguments(timeline, arguments_);
    for (std::size_t i = 0; i < timeline.parameters.size(); ++i) {
      if (timeline.parameters[i].type == Type::kEase) saved.eases.push_back(arguments[i]->ease());
      if (timeline.parameters[i].type != Type::kEntity) continue;
      saved.entities.push_back(before.entities[old.places[*findParameter(old, timeline.parameters[i].name)]]);
    }

    saved.registers.assign(registers_.begin(), registers_.begin() + timeline.layout.count);
    saved.registers.resize(savedRegisters(timeline));
    if (haveSameTrackers(oldLink, *link_)) {
      std::copy(before.registers.begin() + old.layout.trackers, before.registers.begin() + old.layout.derived,
                saved.registers.begin() + timeline.layout.trackers);
    }
    keepBeginnings(old, before, saved);
    placePlayhead(saved);
    return saved;
  }

  /// The velocities of its fields, and the reads of those that are not plain or not yet read.
  void keepBeginnings(const TimelineData& old, const SavedPlayback& before, SavedPlayback& saved) const {
    const TimelineData& timeline = *link_->data;
    const auto nameOf = [](const TimelineData& it, std::size_t field) {
      return std::tuple(it.code->fields[field].layer, it.fields[field].entity, it.fields[field].name);
    };
    std::map<decltype(nameOf(old, 0)), std::size_t> places;
    for (std::size_t i = 0; i < old.fields.size(); ++i) places[nameOf(old, i)] = i;
    for (std::size_t i = 0; i < timeline.fields.size(); ++i) {
      const auto known = places.find(nameOf(timeline, i));
      if (known == places.end()) continue;
      saved.registers[timeline.layout.reads + i] = before.registers[old.layout.reads + known->second];
      if (old.code->hasVelocities && timeline.code->hasVelocities)
        saved.registers[timeline.layout.velocities + i] = before.registers[old.layout.velocities + known->second];
    }
  }

  void placePlayhead(SavedPlayback& saved) const {
    const Flicks length = format::totalLength(repeat_);
    const bool backwards = saved.has(kBackwards);
    Flicks time = std::clamp(saved.playhead.time, repeat_.cycles == kForever ? -kMaxTime : 0, length);
    if (saved.phase == Phase::kWaiting && !saved.has(kSynced)) time = backwards && length != kNever ? length : 0;
    if (saved.phase == Phase::kFinished && !backwards && length != kNever) time = length;
    const bool isAtStop = saved.playhead.time == saved.stop && saved.fired != kAllFired;
    if (time != saved.playhead.time || saved.timeMap.base > length ||
        (saved.timeMap.base < 0 && repeat_.cycles != kForever)) {
      saved.timeMap.base = time;
      if (saved.phase == Phase::kRunning && !saved.has(kPaused))
        saved.timeMap.anchor = core_.clocks.timeAt(saved.clock, core_.now);
    }
    saved.playhead.time = saved.stop = time;
    if (!isAtStop) saved.fired = kAllFired;
  }

  /// The touches that lie behind it, and those after them that the old timeline had got to.
  static std::uint32_t readsFor(const Playback& playback, const Pose& pose) {
    const std::vector<FirstTouch>& touches = playback.timeline().touches;
    std::uint32_t count = Lifecycle::touchesBy(playback, playback.position());
    // Those of an instant that it is still in are read as it leaves.
    const bool isInInstant = playback.record.isUnderWay() && playback.isAtStop();
    while (isInInstant && count > 0 && touches[count - 1].time == playback.position()) --count;
    for (; count < touches.size(); ++count) {
      const LinkedTrack& track = playback.link.touched(count);
      for (std::size_t i = 0; i < track.run.width; ++i) {
        const auto known = pose.find(keyOf(playback, track, i));
        if (known == pose.end() || known->second.isOnlyPrimed) return count;
      }
    }
    return count;
  }

  /// What the old timeline had read stands. Anything else is read now.
  void takeReads(const Playback& playback, const Pose& pose) {
    for (std::size_t touch = 0; touch < playback.link.tracks.size(); ++touch) {
      if (!playback.hasRead(touch)) continue;
      const LinkedTrack& track = playback.link.touched(touch);
      Parts values{};
      runtime_.mixer.readBases(playback, track, values);
      for (std::size_t i = 0; i < track.run.width; ++i) {
        const auto known = pose.find(keyOf(playback, track, i));
        if (known != pose.end()) values[i] = known->second.read;
      }
      // Normalising a rotation twice could change its last bit.
      const Parts unit = track.kind == format::TrackKind::kQuat ? core_.kernels.normalize(values) : values;
      for (std::size_t i = 0; i < track.run.width; ++i) {
        const float difference = unit[i] - values[i];
        playback.registers()[track.reads[i]] = difference > -1e-6F && difference < 1e-6F ? values[i] : unit[i];
      }
    }
  }

  /// Writes the tracks whose values the new timeline changes. The others may be the host's by now.
  void show(const Playback& playback, const Pose& pose) {
    core_.forEachValue(playback, [&](std::size_t touch, const LinkedTrack& track, const Parts& values) {
      Parts kept{};
      bool hasChanged = false;
      for (std::size_t i = 0; i < track.run.width; ++i) {
        const auto known = pose.find(keyOf(playback, track, i));
        hasChanged |= known == pose.end() || !format::sameBits(known->second.shown, values[i]);
        if (known != pose.end()) kept[i] = known->second.layered;
      }
      Cursor cursor;
      playback.times(playback.timeline().touches[touch].track).locate(playback.playhead(), cursor);
      if (playback.link.isAdditive || (hasChanged && playback.record.isUnderWay() && !playback.has(kInFade)))
        runtime_.mixer.rewrite(playback, track, hasChanged ? values : kept, cursor.moving);
    });
  }

  Runtime& runtime_;
  Core& core_;
  PlaybackId id_;
  Link* link_ = nullptr;
  format::Repeat repeat_;
  std::vector<Argument> arguments_;
  std::vector<float> registers_;
};

/// Cancels all but the newest of the playbacks that are under way on one's channel.
void keepChannelForNewest(Runtime& runtime, const Playback& playback, ReloadReport& report) {
  Playbacks& playbacks = runtime.core.playbacks;
  std::map<std::uint64_t, PlaybackId> holders;
  playbacks.forEachBusy(playback.entity(), kNoPlayback, [&](const Playback& it, std::uint32_t role) {
    if (role == 0 && it.link.channel == playback.link.channel && it.record.isUnderWay() && !it.has(kQueued))
      holders[it.record.serial] = it.id;
  });
  for (; holders.size() > 1; holders.erase(holders.begin())) {
    const Playback displaced = playbacks[holders.begin()->second];
    const std::string reason =
        "a later playback on its entity now has its channel " + inQuotes(displaced.code().channel);
    report.cancelled.push_back({playbacks.handleOf(displaced.id), Error(ErrorCode::kNotAllowed, reason)});
    runtime.controls.cancel(displaced);
  }
}

}  // namespace

Result<ReloadReport> reload(Runtime& runtime, const Program& old, const Program& replacement) {
  const ProgramData* program = Access::data(old).get();
  if (program == nullptr || Access::data(replacement) == nullptr) {
    return Error(ErrorCode::kInvalidArgument, "reload was given a program that has not been loaded");
  }
  Playbacks& playbacks = runtime.core.playbacks;
  std::vector<PlaybackId> ids;
  playbacks.forEach([&](PlaybackId id) {
    const Record& record = playbacks.record(id);
    if (playbacks[id].timeline().program == program && (record.isUnderWay() || record.isKept())) ids.push_back(id);
  });
  format::sort(ids,
               [&](PlaybackId a, PlaybackId b) { return playbacks.record(a).serial < playbacks.record(b).serial; });

  ReloadReport report;
  std::map<const TimelineData*, Timeline> successors;
  for (const PlaybackId id : ids) {
    const Playback playback = playbacks[id];
    const auto [successor, isNew] = successors.try_emplace(&playback.timeline().original());
    if (isNew) successor->second = replacement.timeline(playback.code().name);
    Transfer transfer(runtime, id);
    if (const Result<> fits = transfer.prepare(successor->second)) {
      transfer.carryOut();
    } else {
      report.cancelled.push_back({playbacks.handleOf(id), fits.error()});
      if (!runtime.controls.cancel(playback)) runtime.controls.release(playback);
    }
  }
  for (const PlaybackId id : ids) {
    if (playbacks.record(id).isUnderWay() && playbacks[id].link.channel != 0)
      keepChannelForNewest(runtime, playbacks[id], report);
  }

  // A queue may have lost what it was waiting for, or its channel.
  playbacks.forEach([&](PlaybackId id) {
    if (!playbacks.record(id).has(kQueued)) return;
    const Playback it = playbacks[id];
    it.link.channel == 0 ? runtime.lifecycle.dequeue(it) : runtime.lifecycle.advanceQueue(it.entity(), it.link.channel);
  });

  runtime.core.links.forEach([&](Link& link) {
    if (link.data->program == program && program != Access::data(replacement).get()) link.reserved = {};
  });
  runtime.collectPrograms();
  runtime.core.tables.shrink();
  return report;
}

}  // namespace tween::detail
