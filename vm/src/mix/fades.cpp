#include "mix/fades.hpp"

#include <algorithm>

#include "mix/stacks.hpp"

namespace tween::detail {
namespace {

using format::kNone;
using Kind = FadeField::Kind;

Kind kindOf(const LinkedTrack& track, std::size_t field) {
  if (track.kind == format::TrackKind::kQuat) return field == 0 ? Kind::kQuat : Kind::kPlain;
  if (track.kind == format::TrackKind::kDiscrete) return Kind::kDiscrete;
  return track.kind == format::TrackKind::kAngle ? Kind::kAngle : Kind::kPlain;
}

/// Whether two clips have the same tracks on the same entities, and the outgoing one has read them all.
bool drivesTheSame(const Playback& outgoing, const Playback& owner) {
  if (&outgoing.table != &owner.table || !owner.table.shape().hasPoses || owner.link.isAdditive ||
      outgoing.record.reads < outgoing.link.tracks.size())
    return false;
  for (std::uint32_t role = 0; role < owner.roles(); ++role) {
    if (outgoing.entity(role) != owner.entity(role) || outgoing.isGone(role) || owner.isGone(role)) return false;
  }
  return std::ranges::equal(outgoing.link.tracks, owner.link.tracks, {}, &LinkedTrack::kind, &LinkedTrack::kind);
}

/// Whether a fade's fields are those of a clip's tracks, one for one, and mix as plain numbers or rotations.
bool areFieldsOf(std::span<const FadeField> fields, const Link& clip) {
  if (fields.size() != clip.fieldCount()) return false;
  return std::ranges::all_of(clip.tracks, [&](const LinkedTrack& track) {
    for (std::size_t i = 0; i < track.run.width; ++i) {
      const FadeField& it = fields[track.column + i];
      if (it.incoming != track.column + i || it.kind != kindOf(track, i)) return false;
    }
    return track.kind == format::TrackKind::kPlain || track.kind == format::TrackKind::kQuat;
  });
}

/// Adds the outgoing side's fields to a list of the incoming side's.
class Matcher {
 public:
  explicit Matcher(std::vector<FadeField>& fields) : fields_(fields), incoming_(fields.size()) {}

  /// One field, or the four of a rotation.
  void add(std::span<const FadeField> unit) {
    const std::size_t before = fields_.size();
    for (const FadeField& given : unit) {
      FadeField* known = find(given);
      if (known == nullptr) {
        fields_.push_back(given);
        continue;
      }
      known->outgoing = given.outgoing;
      known->from = given.from;
      known->rest = given.rest;
      known->isFrozen = given.isFrozen;
      if (unit.size() == 1 && known->kind == Kind::kPlain) known->kind = given.kind;
    }
    // Part of a rotation is no rotation.
    if (fields_.size() > before && fields_.size() < before + 4 && fields_[before].kind == Kind::kQuat) {
      fields_[before].kind = Kind::kPlain;
    }
  }

 private:
  /// Both sides tend to list their fields alike, so the search begins after the last match.
  FadeField* find(const FadeField& wanted) {
    for (std::size_t tried = 0; tried < incoming_; ++tried) {
      FadeField& field = fields_[next_];
      next_ = next_ + 1 < incoming_ ? next_ + 1 : 0;
      if (field.entity == wanted.entity && field.field == wanted.field) return &field;
    }
    return nullptr;
  }

  std::vector<FadeField>& fields_;
  std::size_t incoming_;
  std::size_t next_ = 0;
};

}  // namespace

bool actsOn(const Playback& owner, Entity entity) {
  for (std::uint32_t role = 0; role < owner.roles(); ++role) {
    const bool acts = role == 0 || owner.link.roles[role].acts();
    if (acts && owner.entity(role) == entity && !owner.isGone(role)) return true;
  }
  return false;
}

void Fades::reserve(Room& room, std::size_t fades, std::size_t playbacks, std::size_t fields) {
  if (fades == 0) return;
  state_.fades.reserve(room, fades);
  room.make(state_.indices, playbacks);
  for (std::vector<float>& pose : poses_) room.make(pose, fields);
  room.make(blended_, fields);
  room.make(matched_, fields);
  room.make(frozen_, fields);
}

Fade& Fades::add(const Fade& timing) {
  const std::uint32_t index = state_.fades.add(timing);
  for (const PlaybackId side : {timing.owner, timing.outgoing}) {
    if (side == kNoPlayback) continue;
    assert(!core_.playbacks.record(side).has(kInFade));
    state_.indices.resize(std::max(state_.indices.size(), std::size_t{side} + 1));
    state_.indices[side] = index;
    core_.playbacks.record(side).set(kInFade);
  }
  const Playback owner = core_.playbacks[timing.owner];
  Fade& fade = state_.fades[index];
  fade.clock = owner.clock();
  fade.isPaused = owner.has(kPaused);
  fade.isLeaving = owner.isFadingOut();
  return fade;
}

void Fades::remove(const Playback& owner) {
  Fade& fade = of(owner);
  const std::uint32_t index = indexOf(owner);
  owner.record.clear(kInFade);
  if (fade.outgoing != kNoPlayback) core_.playbacks.record(fade.outgoing).clear(kInFade);
  core_.arena.release(fade.fields);
  core_.arena.release(fade.overlays);
  state_.fades.remove(index);
}

void Fades::match(Fade& fade, std::span<const FadeField> frozen) {
  const Playback owner = core_.playbacks[fade.owner];
  const bool areTwins =
      fade.outgoing != kNoPlayback && frozen.empty() && drivesTheSame(core_.playbacks[fade.outgoing], owner);
  const Playback twin = core_.playbacks[areTwins ? fade.outgoing : fade.owner];
  const Registers rests = twin.registers();
  matched_.resize(owner.link.fieldCount());
  std::size_t count = 0;
  for (std::uint32_t touch = 0; !owner.link.isAdditive && touch < owner.link.tracks.size(); ++touch) {
    const LinkedTrack& track = owner.link.touched(touch);
    const Entity entity = owner.entity(track.role);
    const std::size_t width = owner.isGone(track.role) ? 0 : track.run.width;
    for (std::uint32_t i = 0; i < width; ++i) {
      matched_[count++] = {.entity = entity,
                           .field = track.run.fields[i],
                           .incoming = track.column + i,
                           .outgoing = areTwins ? track.column + i : kNone,
                           .touch = touch,
                           .read = track.reads[i],
                           .rest = areTwins ? rests[track.reads[i]] : 0,
                           .kind = kindOf(track, i)};
    }
  }
  matched_.resize(count);

  Matcher matcher(matched_);
  for (std::size_t i = 0; i < frozen.size(); i += frozen[i].width()) {
    if (actsOn(owner, frozen[i].entity)) matcher.add(frozen.subspan(i, frozen[i].width()));
  }
  if (fade.outgoing != kNoPlayback && !areTwins) {
    const Playback outgoing = core_.playbacks[fade.outgoing];
    forEachReadTrack(outgoing, [&](const LinkedTrack& track) {
      std::array<FadeField, 4> unit;
      for (std::uint32_t i = 0; i < track.run.width; ++i) {
        unit[i] = {.entity = outgoing.entity(track.role),
                   .field = track.run.fields[i],
                   .outgoing = track.column + i,
                   .rest = outgoing.registers()[track.reads[i]],
                   .kind = kindOf(track, i)};
      }
      matcher.add(std::span(unit).first(track.run.width));
    });
  }
  if (owner.link.isAdditive && owner.code().channelFade > 0) hold(owner);
  core_.arena.assign<FadeField>(fade.fields, matched_);

  const auto isClip = [&](PlaybackId id) {
    return core_.playbacks[id].table.shape().hasPoses && core_.playbacks[id].isBlended();
  };
  fade.isOfPoses = isClip(fade.owner) && (fade.outgoing == kNoPlayback || isClip(fade.outgoing)) &&
                   areFieldsOf(matched_, owner.link);
  fade.isAligned = areTwins;
}

// If the base went back to what the outgoing side read, an additive `to alpha 1` would end on 1 plus that change.
void Fades::hold(const Playback& owner) {
  for (FadeField& it : matched_) {
    for (std::uint32_t touch = 0; touch < owner.link.tracks.size(); ++touch) {
      const LinkedTrack& track = owner.link.touched(touch);
      const auto part =
          static_cast<std::size_t>(std::ranges::find(track.run.all(), it.field) - track.run.all().begin());
      if (part == track.run.width || owner.entity(track.role) != it.entity) continue;
      it.touch = touch;
      it.read = track.reads[part];
      it.isHeld = true;
    }
  }
}

std::uint32_t Fades::sharedTouches(const Fade& fade) const {
  std::uint32_t count = 0;
  for (const FadeField& field : core_.arena[fade.fields]) {
    if (field.isHeld || (field.incoming != kNone && field.goesOut())) count = std::max(count, field.touch + 1);
  }
  return count;
}

std::span<const float> Fades::poseOf(const Playback& side) {
  std::vector<float>& pose = poses_[side.isFadingOut() ? 1 : 0];
  pose.resize(side.link.fieldCount());
  core_.forEachValue(side, [&](std::size_t, const LinkedTrack& track, const Parts& values) {
    for (std::size_t i = 0; i < track.run.width; ++i) pose[track.column + i] = values[i];
  });
  return pose;
}

std::span<const float> Fades::blend(const Fade& fade, float weight) {
  const std::span<const FadeField> fields = core_.arena[fade.fields];
  blended_.resize(fields.size());
  if (fields.empty()) return {};
  const Playback owner = core_.playbacks[fade.owner];
  // Most blends that the mixer makes are a fade's first and last, which need only one of the poses.
  const bool needsBoth = (weight > 0 && weight < 1) ||
                         std::any_of(fields.begin(), fields.end(), [](auto& it) { return it.kind == Kind::kQuat; });
  std::span<const float> incoming;
  std::span<const float> outgoing;
  if (needsBoth || weight == 1) incoming = poseOf(owner);
  if ((needsBoth || weight == 0) && fade.outgoing != kNoPlayback) outgoing = poseOf(core_.playbacks[fade.outgoing]);
  // Where a side does not drive a field, its value is the one that the other read.
  const auto fromOf = [&](const FadeField& it) {
    return it.outgoing != kNone                ? outgoing[it.outgoing]
           : !it.isFrozen && it.comesIn(owner) ? owner.registers()[it.read]
                                               : it.from;
  };
  const auto toOf = [&](const FadeField& it) { return it.comesIn(owner) ? incoming[it.incoming] : it.restFor(owner); };

  for (std::size_t i = 0; i < fields.size(); i += fields[i].width()) {
    const FadeField* const it = &fields[i];
    if (it->kind == Kind::kQuat) {
      const Parts value = core_.kernels.slerp({fromOf(it[0]), fromOf(it[1]), fromOf(it[2]), fromOf(it[3])},
                                              {toOf(it[0]), toOf(it[1]), toOf(it[2]), toOf(it[3])}, weight);
      std::copy(value.begin(), value.end(), &blended_[i]);
    } else if (weight == 0 || weight == 1 || it->kind == Kind::kDiscrete) {
      blended_[i] = isHeavier(weight, false) ? toOf(*it) : fromOf(*it);
    } else {
      const float from = fromOf(*it);
      const float to = toOf(*it);
      const float near =
          it->kind == Kind::kAngle ? core_.kernels.operateOne(format::Operator::kNearestAngle, from, to, 0) : to;
      blended_[i] = from + (near - from) * weight;
    }
  }
  return blended_;
}

std::span<const FadeField> Fades::freeze(const Fade& fade, bool isBlended) {
  const Playback owner = core_.playbacks[fade.owner];
  const std::span<const FadeField> fields = core_.arena[fade.fields];
  const std::span<const float> values = isBlended ? blend(fade) : std::span<const float>();
  const auto isChosen = [&](const FadeField& it) {
    return isBlended ? it.goesOut() || it.comesIn(owner) : it.isFrozen;
  };
  frozen_.clear();
  for (std::size_t first = 0; first < fields.size(); first += fields[first].width()) {
    const auto unit = fields.subspan(first, fields[first].width());
    const bool isWhole = std::all_of(unit.begin(), unit.end(), isChosen);
    for (std::size_t i = first; i < first + unit.size(); ++i) {
      const FadeField& it = fields[i];
      if (!isChosen(it)) continue;
      frozen_.push_back({.entity = it.entity,
                         .field = it.field,
                         .from = isBlended ? values[i] : it.from,
                         .rest = it.goesOut() ? it.rest : owner.registers()[it.read],
                         .kind = isWhole ? it.kind : Kind::kPlain,
                         .isFrozen = true});
    }
  }
  return frozen_;
}

}  // namespace tween::detail
