// The parts of the pool that go lane by lane.

#include "playback/parameters.hpp"
#include "sweep/page_kernels.hpp"

namespace tween::detail {
namespace {

/// Negative if the curve cannot be named by an id.
float easeIdFor(const Playback& playback, const format::Instruction& instruction, const Frame& frame) {
  const float id = playback.link.program->easeIds[instruction.ease];
  if (id >= 0) return id;
  const format::Curve& curve = frame.curves.curves[instruction.ease];
  return curve.kind == format::CurveKind::kParameter ? frame[curve.numbers[0]] : -1;
}

/// Fills the rows of one track of one page.
class Refill {
 public:
  Refill(const PageContext& context, const Table& table, const Page& page, std::size_t track)
      : context_(context), shape_(table.shape().tracks[track]), row_(table.row(page, track)), track_(track) {}

  /// Returns whether the way to the time touched the track.
  bool fill(const Playback& playback, Flicks time) {
    const TrackTimes times = playback.times(track_);
    Cursor cursor;
    times.locate({time, {}}, cursor);
    const std::size_t touch = playback.timeline().touchOfTrack[track_];
    const std::size_t lane = playback.lane;
    row_.after[lane] = static_cast<double>(cursor.begin - 1);
    row_.before[lane] = static_cast<double>(cursor.end);
    row_.length[lane] = 0;
    row_.next[lane] = nullptr;
    if (!playback.hasRead(touch)) return false;
    if (!playback.isBlended() && times.lastTouch({playback.position(), {}}, {time, {}}, cursor) == kNever) return false;

    const Evaluator evaluator(context_.kernels, context_.environment, playback.timeline(), playback.registers(),
                              temporaries_);
    if (cursor.moving && fillTween(playback, evaluator, cursor, time)) return true;

    // The value is all there is to store. A tween that no row can hold comes back here in every tick.
    if (cursor.moving) row_.before[lane] = row_.after[lane];
    if (cursor.instruction == nullptr && playback.has(kHasPrimed) && playback.timeline().touches[touch].hasFrom)
      times.locateFirst(cursor);
    const Parts value = evaluator.valueAt(playback.code().tracks[track_], cursor);
    const std::size_t width = shape_.run.width;
    for (std::size_t i = 0; i < width; ++i) row_.points[(width + i) * playback.table.stride() + lane] = value[i];
    return true;
  }

 private:
  bool fillTween(const Playback& playback, const Evaluator& evaluator, const Cursor& cursor, Flicks time) const {
    const format::Instruction& tween = *cursor.instruction;
    const std::size_t width = shape_.run.width;
    const float ease = fitsRow(tween, width) ? easeIdFor(playback, tween, evaluator.frame()) : -1;
    if (ease < 0) return false;

    // The flick at which the tween begins is left out of the window, since a cycle's edge may have cut it off.
    const std::size_t lane = playback.lane;
    (cursor.mirrored ? row_.before : row_.after)[lane] =
        static_cast<double>(cursor.mirrored ? time + cursor.offset : time - cursor.offset);
    row_.length[lane] = static_cast<float>(cursor.mirrored ? -tween.length : tween.length);
    row_.ease[lane] = ease;
    const auto index = static_cast<std::size_t>(&tween - playback.code().instructions.data());
    if (!cursor.mirrored && index < playback.link.segments.size()) row_.next[lane] = playback.link.segments[index].next;
    if (shape_.hasOpcodes()) row_.opcode[lane] = static_cast<float>(tween.opcode);
    const format::Slot* operands = evaluator.operandsAt(cursor);
    const std::size_t count = width * static_cast<std::size_t>(describe(tween.opcode).count);
    for (std::size_t i = 0; i < count; ++i)
      row_.points[i * playback.table.stride() + lane] = evaluator.frame()[operands[i]];
    return true;
  }

  const PageContext& context_;
  const TrackShape& shape_;
  Row row_;
  std::size_t track_;
  float temporaries_[kMaxPageTemporaries];
};

/// Moves the rows on whose time now lies in the tween after theirs, and returns their lanes.
Lanes stepRows(const Table& table, const Page& page, std::size_t track, Lanes which, const double* times) {
  const TrackShape& shape = table.shape().tracks[track];
  const Row row = table.row(page, track);
  const Registers registers = table.registers(page, 0);
  const std::size_t stride = table.stride();
  const std::size_t count = std::min(shape.numbers(), Segment().points.size());
  const bool hasOpcodes = shape.hasOpcodes();
  Lanes stepped = 0;
  forEachLane(which & ~page[kStale], [&](std::size_t lane) {
    const Segment* segment = row.next[lane];
    if (segment == nullptr || (segment->wraps && (page[kMirroring] & laneBit(lane)) != 0)) return;
    const double begin = row.before[lane] + segment->gap;
    const double end = begin + segment->length;
    if (times[lane] < begin || times[lane] >= end) return;
    row.after[lane] = begin;
    row.before[lane] = end;
    row.next[lane] = segment->next;
    row.length[lane] = static_cast<float>(segment->length);
    row.ease[lane] = segment->ease;
    if (hasOpcodes) row.opcode[lane] = static_cast<float>(segment->opcode);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t point = segment->points[i];
      row.points[i * stride + lane] =
          (segment->registers >> i & 1) != 0 ? (&registers[point])[lane] : std::bit_cast<float>(point);
    }
    stepped |= laneBit(lane);
  });
  return stepped;
}

}  // namespace

void followTargets(const PageContext& context, const Page& page, Lanes which, const double* times) {
  float temporaries[kMaxPageTemporaries];
  forEachLane(which, [&](std::size_t lane) {
    const Playback playback = context.playbacks[page.cold->id[lane]];
    followTargets({context.kernels, context.environment, playback.timeline(), playback.registers(), temporaries},
                  playback, {static_cast<Flicks>(times[lane]), {}});
  });
}

Lanes refillRows(const PageContext& context, const Table& table, const Page& page, std::size_t track, Lanes which,
                 const double* times) {
  Lanes touched = stepRows(table, page, track, which, times);
  if (touched == which) return touched;
  which &= ~touched;
  forEachLane(which, [&](std::size_t lane) { context.playbacks.fetchRecord(page.cold->id[lane]); });
  Refill refill(context, table, page, track);
  forEachLane(which, [&](std::size_t lane) {
    if (refill.fill(context.playbacks[page.cold->id[lane]], static_cast<Flicks>(times[lane]))) touched |= laneBit(lane);
  });
  return touched;
}

}  // namespace tween::detail
