#include "timeline/poses.hpp"

#include <algorithm>
#include <cstring>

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
    if (code.tracks[track].kind == format::TrackKind::kQuat) poses.quats_.push_back(place.column);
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
      spanned.insert(spanned.begin() + static_cast<std::ptrdiff_t>(poses.slerps_++), place);
    } else if (!allAre(format::Opcode::kLinear)) {
      poses.others_.push_back(place);
      continue;
    } else if (!std::ranges::all_of(tweens, isStill)) {
      spanned.push_back(place);
    } else {
      continue;
    }
    spans += tweens.size();
    for (const format::Instruction& tween : tweens) poses.times_.push_back(tween.begin);
  }
  poses.times_.push_back(0);
  std::sort(poses.times_.begin(), poses.times_.end());
  poses.times_.erase(std::unique(poses.times_.begin(), poses.times_.end()), poses.times_.end());
  poses.times_.shrink_to_fit();
  // Where each track has times of its own, the rows would outweigh the keys.
  constexpr std::size_t kMostRowsForASpan = 64;
  if (4 * poses.others_.size() > code.tracks.size() || poses.times_.size() * spanned.size() > kMostRowsForASpan * spans)
    return {};
  poses.spans_.reserve(spans);
  poses.addSpans(spanned);
  return poses;
}

void Poses::addSpans(std::span<const Other> tracks) {
  rowSize_ = tracks.size();
  rows_.reserve(times_.size() * rowSize_);
  std::vector<std::size_t> next(rowSize_);
  for (const Flicks time : times_) {
    for (std::size_t i = 0; i < rowSize_; ++i) {
      const std::span<const format::Instruction> tweens = tweensOf(*timeline_->code, tracks[i].track);
      if (next[i] == tweens.size() || tweens[next[i]].begin != time) {
        rows_.push_back(rows_[rows_.size() - rowSize_]);
        continue;
      }
      const format::Instruction& tween = tweens[next[i]++];
      rows_.push_back(static_cast<std::uint32_t>(spans_.size()));
      spans_.push_back({pointOf(*timeline_, tween, 0), pointOf(*timeline_, tween, 1), time,
                        static_cast<float>(tween.length), static_cast<std::uint16_t>(tracks[i].column), tween.width});
    }
  }
}

Poses::Place Poses::locate(Flicks time) const {
  const Flicks* found = times_.data();
  for (std::size_t count = times_.size(); count > 1; count -= count / 2)
    found += found[count / 2] <= time ? count / 2 : 0;
  const std::uint32_t* const row = rows_.data() + static_cast<std::size_t>(found - times_.data()) * rowSize_;
  for (std::size_t i = 0; i < rowSize_; i += 16) prefetch(row + i);
  return {time, row};
}

void Poses::fetch(Place place) const {
  const Span* const spans = spans_.data();
  for (const std::uint32_t span : std::span(place.row, rowSize_)) prefetch(&spans[span].to);
}

void Poses::sample(const Kernels& kernels, const Environment& environment, Place place, float* pose) const {
  const Flicks time = place.time;
  std::memcpy(pose, (time == length_ ? last_ : still_).data(), last_.size() * sizeof(float));
  if (time == length_) return;

  const Span* const spans = spans_.data();
  const auto weightOf = [time](const Span& span) { return static_cast<float>(time - span.begin) / span.length; };
  for (const std::uint32_t index : std::span(place.row, rowSize_).subspan(slerps_)) {
    const Span span = spans[index];
    const float weight = weightOf(span);
    for (std::size_t part = 0; part < span.width; ++part)
      pose[span.column + part] =
          weight == 1 ? span.to[part] : span.from[part] + (span.to[part] - span.from[part]) * weight;
  }
  Slerps::run(kernels, slerps_, [=, row = place.row](std::size_t i) {
    const Span& span = spans[row[i]];
    return Slerps::One{span.from.data(), span.to.data(), weightOf(span), pose + span.column};
  });
  for (const Other& other : others_) {
    const format::Track& track = timeline_->code->tracks[other.track];
    Cursor cursor;
    TrackTimes(*timeline_, track.block, {length_}).locate({time, {}}, cursor);
    const Parts value = Evaluator(kernels, environment, *timeline_, {}, nullptr).valueAt(track, cursor);
    std::copy_n(value.begin(), track.fields.size(), pose + other.column);
  }
}

}  // namespace tween::detail
