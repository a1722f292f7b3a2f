#include "mix/fades.hpp"

#include <algorithm>

#include "mix/layers.hpp"

namespace tween::detail {
namespace {

using format::kNone;
using Kind = FadeField::Kind;

Kind kindOf(const format::Track& track, std::size_t field) {
  if (track.kind == format::TrackKind::kQuat) return field == 0 ? Kind::kQuat : Kind::kPlain;
  return track.kind == format::TrackKind::kAngle ? Kind::kAngle : Kind::kPlain;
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
      if (unit.size() == 1 && given.kind == Kind::kAngle && known->kind == Kind::kPlain) known->kind = Kind::kAngle;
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

float readOf(const Playback& playback, std::uint32_t field) {
  return playback.registers()[playback.timeline().layout.reads + field];
}

/// Makes an outgoing side that stands still out of the fields that are `chosen`.
void copyFrozen(std::span<const FadeField> fields, bool FadeField::*chosen, float FadeField::*value,
                std::vector<FadeField>& frozen) {
  for (std::size_t at = 0, width = 1; at < fields.size(); at += width) {
    width = fields[at].kind == Kind::kQuat ? 4 : 1;
    const auto unit = fields.subspan(at, width);
    const bool isWhole = std::all_of(unit.begin(), unit.end(), [&](const FadeField& field) { return field.*chosen; });
    for (const FadeField& field : unit) {
      if (!(field.*chosen)) continue;
      frozen.push_back({.entity = field.entity,
                        .field = field.field,
                        .from = field.*value,
                        .rest = field.rest,
                        .kind = isWhole ? field.kind : Kind::kPlain,
                        .isFrozen = true});
    }
  }
}

}  // namespace

void Fades::reserve(std::size_t fades, std::size_t fields, std::size_t tracks) {
  reserved_ += fades;
  const bool grows = tracks > reservedTracks_ || 2 * fields > reservedFields_;
  reservedTracks_ = std::max(reservedTracks_, tracks);
  reservedFields_ = std::max(reservedFields_, 2 * fields);
  if (reserved_ == 0 || (fades == 0 && !grows)) return;
  free_.reserve(reserved_);
  while (fades_.size() < reserved_) {
    free_.push_back(static_cast<std::uint32_t>(fades_.size()));
    fades_.emplace_back();
  }
  for (Fade& fade : fades_) {
    fade.fields.reserve(reservedFields_);
    fade.poses.reserve(placeInPose(2 * reservedTracks_, 0));
  }
  frozen_.reserve(reservedFields_);
}

Fade& Fades::add(const Playback& owner, Slot ghost, std::span<const FadeField> frozen) {
  if (free_.empty()) {
    free_.push_back(static_cast<std::uint32_t>(fades_.size()));
    fades_.emplace_back();
    free_.reserve(fades_.capacity());
  }
  owner.record.fade = free_.back();
  free_.pop_back();
  if (ghost != kNoSlot) stage_.playbacks.record(ghost).fade = owner.record.fade;
  Fade& fade = fades_[owner.record.fade];
  fade.owner = owner.slot;
  fade.ghost = ghost;
  fade.leavingFrom = 0;
  fade.blendedAt = kNever;
  match(fade, frozen);
  return fade;
}

void Fades::match(Fade& fade, std::span<const FadeField> frozen) {
  const Playback owner = stage_.playbacks[fade.owner];
  const std::size_t ownTracks = owner.link.tracks.size();
  const std::size_t ghostTracks = fade.ghost != kNoSlot ? stage_.playbacks[fade.ghost].link.tracks.size() : 0;
  fade.poses.resize(placeInPose(ownTracks + ghostTracks, 0));
  fade.fields.clear();
  for (std::uint32_t touch = 0; !owner.code().additive && touch < owner.timeline().touches.size(); ++touch) {
    const std::uint32_t index = owner.timeline().touches[touch].track;
    const format::Track& track = owner.code().tracks[index];
    const TrackLink& link = owner.link.tracks[index];
    for (std::size_t i = 0; i < track.fields.size() && !owner.isGone(link.entity); ++i) {
      fade.fields.push_back({owner.entity(link.entity), link.run.fields[i], placeInPose(index, i), kNone, touch, 0, 0,
                             0, kindOf(track, i)});
    }
  }

  Matcher matcher(fade.fields);
  const auto isNamed = [&](Entity entity) {
    for (std::uint32_t number = 0; number < owner.timeline().entities; ++number) {
      const bool isKnownThere = number == 0 || !owner.link.fieldsByEntity[number].empty();
      if (isKnownThere && owner.entity(number) == entity && !owner.isGone(number)) return true;
    }
    return false;
  };
  for (std::size_t i = 0, width = 1; i < frozen.size(); i += width) {
    width = frozen[i].kind == Kind::kQuat ? 4 : 1;
    // Neither its death nor other playbacks would find the fade on an entity that the owner does not act on, so the
    // fields of such an entity stay as they are.
    if (isNamed(frozen[i].entity)) matcher.add(frozen.subspan(i, width));
  }
  if (fade.ghost == kNoSlot) return;
  const Playback ghost = stage_.playbacks[fade.ghost];
  forEachReadTrack(ghost, [&](const format::Track& track, const TrackLink& link) {
    const auto index = static_cast<std::size_t>(&track - ghost.code().tracks.data());
    std::array<FadeField, 4> unit;
    for (std::size_t i = 0; i < track.fields.size(); ++i) {
      unit[i] = {ghost.entity(link.entity),
                 link.run.fields[i],
                 kNone,
                 placeInPose(ownTracks + index, i),
                 0,
                 0,
                 readOf(ghost, track.fields[i]),
                 0,
                 kindOf(track, i)};
    }
    matcher.add(std::span(unit).first(track.fields.size()));
  });
}

void Fades::remove(std::uint32_t index) {
  Fade& fade = fades_[index];
  if (fade.ghost != kNoSlot) stage_.playbacks.leaveFade(std::exchange(fade.ghost, kNoSlot));
  stage_.playbacks.leaveFade(std::exchange(fade.owner, kNoSlot));
  free_.push_back(index);
}

void Fades::clear() {
  free_.clear();
  for (auto index = static_cast<std::uint32_t>(fades_.size()); index-- > 0;) free_.push_back(index);
}

float Fades::progress(const Fade& fade) const {
  const Playback owner = stage_.playbacks[fade.owner];
  return fade.progressAt(owner.record.paused ? 0 : stage_.clockTime(owner));
}

float Fades::layerWeight(const Playback& playback) {
  const Fade* fade = ownedBy(playback);
  if (fade == nullptr) return 1;
  return playback.record.isGhost() ? fade->leavingFrom * (1 - progress(*fade)) : progress(*fade);
}

Flicks Fades::endOf(const Fade& fade) const {
  const Playback owner = stage_.playbacks[fade.owner];
  return owner.record.paused ? kNever : stage_.clocks.momentOf(owner.clock(), fade.begin + fade.length);
}

std::uint32_t Fades::sharedTouches(const Fade& fade) {
  std::uint32_t count = 0;
  for (const FadeField& field : fade.fields) {
    if (field.incoming != kNone && (field.outgoing != kNone || field.isFrozen))
      count = std::max(count, field.touch + 1);
  }
  return count;
}

void Fades::poseOf(const Playback& playback, float* pose) {
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  for (std::size_t touch = 0; touch < touches.size(); ++touch) {
    if (!playback.hasRead(touch)) continue;
    Place place;
    playback.times(touches[touch].track).locate(playback.mark(), place);
    const Parts value = stage_.valueAt(playback, touch, place);
    std::copy(value.begin(), value.end(), pose + placeInPose(touches[touch].track, 0));
  }
}

void Fades::blend(Fade& fade) {
  if (fade.fields.empty()) return;
  const Playback owner = stage_.playbacks[fade.owner];
  poseOf(owner, fade.poses.data());
  if (fade.ghost != kNoSlot)
    poseOf(stage_.playbacks[fade.ghost], fade.poses.data() + placeInPose(owner.link.tracks.size(), 0));

  // Where a side does not drive a field, its value is the one that the other read.
  for (FadeField& field : fade.fields) {
    const bool goesOut = field.outgoing != kNone || field.isFrozen;
    field.comesIn = field.incoming != kNone && owner.hasRead(field.touch);
    field.isShown = field.comesIn || goesOut;
    if (field.comesIn && !goesOut)
      field.from = field.rest = readOf(owner, owner.code().tracks[field.incoming / 4].fields[field.incoming % 4]);
  }
  blendPoses(fade, progress(fade));
}

void Fades::blendPoses(Fade& fade, float weight) const {
  const float* const poses = fade.poses.data();
  const auto fromOf = [&](const FadeField& field) {
    return field.outgoing != kNone ? poses[field.outgoing] : field.from;
  };
  const auto toOf = [&](const FadeField& field) { return field.comesIn ? poses[field.incoming] : field.rest; };
  const FadeField* const end = fade.fields.data() + fade.fields.size();
  for (FadeField* field = fade.fields.data(); field != end;) {
    if (field->kind == Kind::kQuat) {
      const Parts value =
          stage_.kernels.slerp({fromOf(field[0]), fromOf(field[1]), fromOf(field[2]), fromOf(field[3])},
                               {toOf(field[0]), toOf(field[1]), toOf(field[2]), toOf(field[3])}, weight);
      for (const float part : value) (field++)->shown = part;
      continue;
    }
    const float from = fromOf(*field);
    const float to = toOf(*field);
    const float near =
        field->kind == Kind::kAngle ? stage_.kernels.operateOne(format::Operator::kNearestAngle, from, to, 0) : to;
    (field++)->shown = weight == 1 ? to : weight == 0 ? from : from + (near - from) * weight;
  }
}

std::span<const FadeField> Fades::freeze(Fade& fade) {
  blend(fade);
  frozen_.clear();
  copyFrozen(fade.fields, &FadeField::isShown, &FadeField::shown, frozen_);
  return frozen_;
}

std::vector<FadeField> Fades::frozenFieldsOf(const Fade& fade) {
  std::vector<FadeField> frozen;
  copyFrozen(fade.fields, &FadeField::isFrozen, &FadeField::from, frozen);
  return frozen;
}

void Fades::forget(Fade& fade, Entity entity) {
  std::erase_if(fade.fields, [&](const FadeField& field) { return field.entity == entity; });
  for (const Slot side : {fade.owner, fade.ghost}) {
    if (side != kNoSlot) stage_.noteDead(stage_.playbacks[side], entity);
  }
}

}  // namespace tween::detail
