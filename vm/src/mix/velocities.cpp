// How fast a base is moving, for a spring that takes over from whatever moves it.
#include <algorithm>

#include "format/floats.hpp"
#include "mix/mixer.hpp"

namespace tween::detail {
namespace {

float& velocityRegister(const Playback& playback, const LinkedTrack& track, std::size_t part) {
  const format::RegisterLayout& layout = playback.timeline().layout;
  return playback.registers()[track.reads[part] - layout.reads + layout.velocities];
}

/// Seconds of its time in one of the Vm's.
float paceOf(const Core& core, const Playback& playback) {
  const double pace = playback.timeMap().rate * core.clocks.totalRate(playback.clock());
  return static_cast<float>(std::clamp(pace, -1e30, 1e30));
}

/// Of one of a playback's fields, a second of the Vm's time.
float velocityOfColumn(Core& core, const Playback& playback, std::uint32_t column) {
  const std::vector<LinkedTrack>& tracks = playback.link.tracks;
  const auto track =
      static_cast<std::size_t>(std::ranges::upper_bound(tracks, column, {}, &LinkedTrack::column) - tracks.begin()) - 1;
  if (!playback.isAdvancing() || (playback.isFadingOut() && playback.position() == playback.end())) return 0;
  Cursor cursor;
  playback.times(track).locate(playback.playhead(), cursor);
  if (!cursor.moving) return 0;
  const Motion motion = core.evaluator(playback).motionAt(playback.code().tracks[track], cursor);
  return motion.velocity[column - tracks[track].column] * paceOf(core, playback);
}

}  // namespace

/// For each field of a run: what the newest of its writers so far shows, and how fast that moves.
struct Mixer::Writers {
  const FieldRun& run;
  std::array<std::uint64_t, 4> serials{};
  Parts values{};
  Parts velocities{};

  /// The place of a field that a playback is a newer writer of, or the width.
  [[nodiscard]] std::size_t placeFor(const Playback& playback, const HostField* field) const {
    const auto place = static_cast<std::size_t>(std::ranges::find(run.all(), field) - run.all().begin());
    return place < run.width && playback.record.serial >= serials[place] ? place : run.width;
  }
  void take(std::size_t place, const Playback& playback, float value, float velocity) {
    serials[place] = playback.record.serial;
    values[place] = value;
    velocities[place] = velocity;
  }
};

void Mixer::offerFade(const Playback& owner, Entity entity, Writers& writers) {
  const Fade& fade = fades_.of(owner);
  const float weight = fades_.progress(fade);
  const std::span<const FadeField> fields = core_.arena[fade.fields];
  for (std::size_t i = 0; i < fields.size() && !fade.isPaused; ++i) {
    const FadeField& it = fields[i];
    const std::size_t place = writers.placeFor(owner, it.field);
    if (it.entity != entity || place == writers.run.width || isMuted(owner, entity, *it.field)) continue;
    if (!it.goesOut() && !it.comesIn(owner)) continue;
    const float from =
        it.outgoing != format::kNone ? velocityOfColumn(core_, core_.playbacks[fade.outgoing], it.outgoing) : 0;
    const float to = it.comesIn(owner) ? velocityOfColumn(core_, owner, it.incoming) : 0;
    float velocity = from + (to - from) * weight;
    if (it.kind == FadeField::Kind::kDiscrete) {
      velocity = Fades::isHeavier(weight, false) ? to : from;
    } else if (core_.clockTime(owner) >= fade.begin) {
      // At its very end a blend may be whole turns away, or have the other sign.
      const float step = it.kind == FadeField::Kind::kPlain && writers.run.width < 4 ? 0.25F : 0x1p-7F;
      const float centre = std::clamp(weight, step, 1 - 1.5F * step);
      const float before = fades_.blend(fade, centre - step)[i];
      const auto pace = static_cast<float>(std::min(core_.clocks.totalRate(fade.clock), 1e30));
      velocity += (fades_.blend(fade, centre + step)[i] - before) / (2 * step) *
                  fractionOf(Time::kFlicksPerSecond, fade.length) * pace;
    }
    writers.take(place, owner, fades_.blend(fade)[i], velocity);
  }
}

void Mixer::offerTracks(const Playback& playback, std::uint32_t role, Writers& writers) {
  for (const std::uint32_t touch : playback.link.roles[role].touches) {
    const LinkedTrack& track = playback.link.touched(touch);
    const FirstTouch& first = playback.timeline().touches[touch];
    const auto isWanted = [&](const HostField* it) { return writers.placeFor(playback, it) < writers.run.width; };
    if (std::ranges::none_of(track.run.all(), isWanted)) continue;
    Parts values{};
    Parts velocities{};
    if (touch < playback.record.reads) {
      Cursor cursor;
      playback.times(first.track).locate(playback.playhead(), cursor);
      if (!cursor.moving || !playback.isMoving()) continue;
      const Motion motion = core_.evaluator(playback).motionAt(playback.code().tracks[first.track], cursor);
      values = motion.value;
      for (std::size_t i = 0; i < track.run.width; ++i) velocities[i] = motion.velocity[i] * paceOf(core_, playback);
    } else {
      // One that is displaced before its first tick hands on what it has captured.
      if (first.springSeconds == 0) continue;
      for (std::size_t i = 0; i < track.run.width; ++i) {
        values[i] = playback.registers()[track.reads[i]];
        velocities[i] = velocityRegister(playback, track, i);
      }
      if (velocities == Parts{}) continue;
    }
    for (std::size_t i = 0; i < track.run.width; ++i) {
      const HostField* field = track.run.fields[i];
      if (isWanted(field) && !isMuted(playback, playback.entity(role), *field))
        writers.take(writers.placeFor(playback, field), playback, values[i], velocities[i]);
    }
  }
}

bool Mixer::isMuted(const Playback& playback, Entity entity, const HostField& field) {
  const StackId stack = stacks_.find(entity);
  return stack != kNoStack && stacks_.isMuted(stacks_[stack], playback.record.serial, field);
}

Parts Mixer::velocitiesOf(Entity entity, const FieldRun& run, PlaybackId except, Parts& bases) {
  settleEntity(entity);
  if (!run.component->read(entity, run, bases)) return {};
  Writers writers{run};
  core_.playbacks.forEachNaming(entity, [&](const Playback& it, std::uint32_t role) {
    if (it.id == except || it.isGone(role)) return true;
    if (fades_.ownedBy(it) != nullptr) offerFade(it, entity, writers);
    if (!it.has(kInFade) && !it.link.isAdditive && it.record.isUnderWay()) offerTracks(it, role, writers);
    return true;
  });
  const StackId stack = stacks_.find(entity);
  for (std::size_t i = 0; i < run.width; ++i) {
    if (stack != kNoStack) bases[i] = baseOf(stack, *run.fields[i], bases[i], false);
    // If the base is not what that writer shows, then the host or a jump has written since.
    const bool isShown = bases[i] == writers.values[i] || bases[i] == roundedFor(*run.fields[i], writers.values[i]);
    if (!isShown || !format::isFinite(writers.velocities[i])) writers.velocities[i] = 0;
  }
  return writers.velocities;
}

HWY_NOINLINE void Mixer::captureVelocities(const Link& link, std::span<const Entity> roles, float* registers) {
  const format::RegisterLayout& layout = link.data->layout;
  for (const FirstTouch& touch : link.data->touches) {
    if (touch.time > 0) return;
    if (touch.springSeconds == 0) continue;
    const LinkedTrack& track = link.tracks[touch.track];
    Parts bases{};
    const Parts velocities = velocitiesOf(roles[track.role], track.run, kNoPlayback, bases);
    for (std::size_t i = 0; i < track.run.width; ++i) {
      registers[track.reads[i]] = bases[i];
      registers[track.reads[i] - layout.reads + layout.velocities] = velocities[i];
    }
  }
}

HWY_NOINLINE void Mixer::inherit(PlaybackId id, std::size_t first, std::size_t end) {
  const Playback playback = core_.playbacks[id];
  for (std::size_t place = first; place < end; ++place) {
    const FirstTouch& touch = playback.timeline().touches[place];
    if (touch.springSeconds == 0) continue;
    const LinkedTrack& track = playback.link.touched(place);
    const float pace = paceOf(core_, playback);
    // A seek, a start midway or a fade may read a track at another time than its spring's beginning.
    const bool isInTurn = playback.isMoving() && pace > 0 && presentOf(playback).time == touch.time;
    Parts bases{};
    Parts velocities{};
    if (isInTurn && !playback.isGone(track.role))
      velocities = velocitiesOf(playback.entity(track.role), track.run, id, bases);
    for (std::size_t i = 0; i < track.run.width; ++i) {
      float& held = velocityRegister(playback, track, i);
      const bool isCaptured = isInTurn && held != 0 && bases[i] == playback.registers()[track.reads[i]];
      held = isInTurn ? (isCaptured ? held : velocities[i]) / pace * touch.springSeconds : 0;
      if (!format::isFinite(held * 1e3F)) held = 0;
    }
  }
}

}  // namespace tween::detail
