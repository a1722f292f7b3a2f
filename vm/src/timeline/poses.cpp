#include "timeline/poses.hpp"

#include <algorithm>
#include <cstring>

#include "format/sort.hpp"
#include "kernels/prefetch.hpp"

namespace tween::detail {
namespace {

std::span<const format::Instruction> tweensOf(const format::Timeline& code, std::size_t track) {
  return format::slice(code.instructions, code.blocks[code.tracks[track].block].instructions);
}

Parts pointOf(const TimelineData& timeline, const format::Instruction& tween, std::size_t point) {
  Parts parts{};
  for (std::size_t i = 0; i < tween.width; ++i)
    parts[i] = timeline.constants[timeline.code->operands[tween.operands + point * tween.width + i].index()];
  return parts;
}

void add(PosePlaces& places, std::uint32_t column, std::uint8_t width) {
  places.columns.push_back(column);
  places.widths.push_back(width);
}

}  // namespace

std::optional<Poses> Poses::of(const TimelineData& timeline) {
  constexpr std::size_t kFewestTracks = 6;
  const format::Timeline& code = *timeline.code;
  if (code.tracks.size() < kFewestTracks || timeline.plainFields > kMaxFields || timeline.hasJumps) return {};

  Poses poses;
  poses.timeline_ = &timeline;
  poses.length_ = code.repeat.length;
  std::vector<Other> spanned;
  std::size_t spans = 0;
  for (std::uint32_t track = 0; track < code.tracks.size(); ++track) {
    const std::span<const format::Instruction> tweens = tweensOf(code, track);
    if (tweens.back().begin + tweens.back().length != code.repeat.length) return {};
    const Other place{track, static_cast<std::uint32_t>(poses.last_.size())};
    if (code.tracks[track].kind == format::TrackKind::kQuat) add(poses.quats_, place.column, 4);
    const Parts last = pointOf(timeline, tweens.back(), 1);
    for (std::size_t i = 0; i < tweens[0].width; ++i) {
      poses.last_.push_back(last[i]);
      poses.still_.push_back(last[i]);
    }
    const auto allAre = [&](format::Opcode opcode) {
      return std::ranges::all_of(tweens, [&](const format::Instruction& it) {
        const format::Curve& ease = timeline.module().curves[it.ease];
        return it.opcode == opcode && ease.kind == format::CurveKind::kNamed && ease.a == 0;
      });
    };
    // Mixing a number with itself keeps its bits, unless it is -0.
    const auto isStill = [&](const format::Instruction& it) {
      const Parts from = pointOf(timeline, it, 0);
      const auto isKept = [](float a, float b) {
        return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) &&
               std::bit_cast<std::uint32_t>(a) != 1U << 31;
      };
      return std::ranges::equal(from, last, isKept);
    };
    if (allAre(format::Opcode::kSlerp)) {
      spanned.insert(spanned.begin() + std::ssize(poses.slerped_.columns), place);
      add(poses.slerped_, place.column, 4);
    } else if (!allAre(format::Opcode::kLinear)) {
      poses.others_.push_back(place);
      continue;
    } else if (!std::ranges::all_of(tweens, isStill)) {
      spanned.push_back(place);
      add(poses.lerped_, place.column, tweens[0].width);
    } else {
      continue;
    }
    spans += tweens.size();
    for (const format::Instruction& tween : tweens) poses.times_.push_back(tween.begin);
  }
  poses.times_.push_back(0);
  format::sort(poses.times_);
  poses.times_.erase(std::unique(poses.times_.begin(), poses.times_.end()), poses.times_.end());
  // Where each track has times of its own, the rows would outweigh the keys.
  constexpr std::size_t kMostRowsForASpan = 64;
  if (4 * poses.others_.size() > code.tracks.size() || poses.times_.size() * spanned.size() > kMostRowsForASpan * spans)
    return {};
  poses.spans_.reserve(spans);
  poses.addSpans(spanned);
  poses.timesInAFlick_ = static_cast<double>(poses.times_.size()) / static_cast<double>(poses.length_);
  poses.times_.push_back(poses.length_);
  poses.times_.shrink_to_fit();
  for (PosePlaces* places : {&poses.slerped_, &poses.lerped_, &poses.quats_})
    places->columns.resize(places->columns.size() + kVectorLanes, timeline.plainFields);
  return poses;
}

void Poses::addSpans(std::span<const Other> tracks) {
  rowSize_ = tracks.size();
  rows_.reserve(times_.size() * rowSize_ + kVectorLanes);
  std::vector<std::size_t> next(rowSize_);
  for (const Flicks time : times_) {
    for (std::size_t i = 0; i < rowSize_; ++i) {
      const std::span<const format::Instruction> tweens = tweensOf(*timeline_->code, tracks[i].track);
      if (next[i] == tweens.size() || tweens[next[i]].begin != time) {
        rows_.push_back(rows_[rows_.size() - rowSize_]);
        continue;
      }
      const format::Instruction& tween = tweens[next[i]++];
      rows_.push_back(static_cast<std::uint32_t>(spans_.size() * sizeof(KeySpan)));
      spans_.push_back({pointOf(*timeline_, tween, 0), pointOf(*timeline_, tween, 1), KeySpan::halvesOf(time),
                        static_cast<float>(tween.length)});
    }
  }
  rows_.resize(rows_.size() + kVectorLanes);
}

Poses::Place Poses::locate(Flicks time) const {
  assert(time >= 0 && time <= length_);
  // Most clips have their keys at even times.
  const auto guess = std::min(static_cast<std::size_t>(static_cast<double>(time) * timesInAFlick_), times_.size() - 2);
  const Flicks* found = &times_[guess];
  if (time < found[0] || time >= found[1]) found = std::upper_bound(&times_.front(), &times_.back(), time) - 1;
  return {time, rows_.data() + static_cast<std::size_t>(found - times_.data()) * rowSize_};
}

void Poses::fetch(Place place) const {
  constexpr std::size_t kWordsInALine = 16;
  for (std::size_t i = 0; i < rowSize_; i += kWordsInALine) prefetch(place.row + i);
  for (std::size_t i = 0; i < still_.size(); i += kWordsInALine) prefetch(&still_[i]);
}

void Poses::sample(const Kernels& kernels, const Environment& environment, Place place, float* pose) const {
  const Flicks time = place.time;
  std::memcpy(pose, (time == length_ ? last_ : still_).data(), last_.size() * sizeof(float));
  if (time == length_) return;

  if (rowSize_ > 0) {
    // The rotations arrive while the rest is mixed.
    for (const std::uint32_t offset : std::span(place.row, slerped_.widths.size()))
      prefetch(reinterpret_cast<const std::byte*>(&spans_[0].to) + offset);
    kernels.lerpSpans(spans_.data(), place.row + slerped_.widths.size(), lerped_, time, pose);
    kernels.slerpSpans(spans_.data(), place.row, slerped_, time, pose);
  }
  for (const Other& other : others_) {
    const format::Track& track = timeline_->code->tracks[other.track];
    Cursor cursor;
    TrackTimes(*timeline_, track.block, {length_}).locate({time, {}}, cursor);
    const Parts value = Evaluator(kernels, environment, *timeline_, {}, nullptr).valueAt(track, cursor);
    std::copy_n(value.begin(), track.fields.size(), pose + other.column);
  }
}

}  // namespace tween::detail
