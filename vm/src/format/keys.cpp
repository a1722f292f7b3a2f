#include "format/keys.hpp"

#include <tuple>
#include <utility>

#include "format/sort.hpp"

namespace tween::format {
namespace {

/// Calls `visit(grid, track)` until that returns false. Returns whether all was read without a fault.
template <class Visit>
bool readKeys(const Rig& rig, const Timeline& clip, Visit visit) {
  BitReader bits(clip.keys);
  std::vector<Flicks> grid;
  codeGrid(bits, grid, clip.repeat.length);
  std::size_t count = 0;
  codeNumber(bits, count, rig.tracks.size());
  KeyCoder coder(bits, rig, grid.size());
  for (KeyTrack track; count > 0; --count) {
    track = {.keys = std::move(track.keys)};
    track.keys.clear();
    if (!coder.code(track) || !visit(grid, track)) return false;
  }
  return bits.finished();
}

class Unpacker {
 public:
  Unpacker(const Module& module, const Timeline& clip)
      : rig_(module.rigs[clip.rig]), made_{clip, {}}, timeline_(made_.timeline) {
    const std::size_t shared = std::min<std::size_t>(module.constants.size(), kClipConstants);
    made_.constants.assign(module.constants.data(), module.constants.data() + shared);
    for (const std::string& name : rig_.entities) timeline_.parameters.push_back({name, false, {Type::kEntity}});
    for (Emit& emit : timeline_.emits) {
      for (Slot& value : emit.values) value = constant(module.constants[value.index()]);
    }
    timeline_.rig = kNone;
    timeline_.keys = {};
  }

  void add(const std::vector<Flicks>& grid, const KeyTrack& track) {
    const RigTrack& shared = rig_.tracks[track.place];
    const std::size_t width = shared.fields.size();
    Track& added = timeline_.tracks.emplace_back(Track{shared.kind, {}, sizeOf(timeline_.blocks)});
    timeline_.blocks.push_back({.entry = sizeOf(timeline_.operands),
                                .instructions = {sizeOf(timeline_.instructions), sizeOf(track.keys) - 1}});
    for (const std::uint32_t field : shared.fields) {
      added.fields.push_back(sizeOf(timeline_.fields));
      timeline_.fields.push_back({shared.entity, field});
      timeline_.operands.emplace_back();
    }
    // Each tween's `from` is the operands of the `to` before it.
    const auto addPoint = [&](const Numbers& numbers) {
      for (std::size_t part = 0; part < width; ++part) timeline_.operands.push_back(constant(numbers[part]));
    };
    addPoint(numbersOf(track.keys[0].value));
    for (std::size_t i = 1; i < track.keys.size(); ++i) {
      const Key& key = track.keys[i];
      const bool isRounded = track.isRounded && i + 1 < track.keys.size();
      const Numbers value = isRounded ? numbersOf(key.value, track.exponent, shared.kind) : numbersOf(key.value);
      const Flicks begin = grid[track.keys[i - 1].time];
      const Flicks length = grid[key.time] - begin;
      if (length == 0) addPoint(value);
      timeline_.instructions.push_back({.opcode = key.arrival.opcode,
                                        .width = static_cast<std::uint8_t>(width),
                                        .parts = kAllParts,
                                        .hasFrom = track.hasFrom && i == 1,
                                        .begin = begin,
                                        .length = length,
                                        .ease = key.arrival.ease,
                                        .operands = sizeOf(timeline_.operands) - static_cast<std::uint32_t>(width),
                                        .order = key.order,
                                        .location = timeline_.location});
      addPoint(value);
      if (!key.arrival.hasControls()) continue;
      for (const Numbers& point : {numbersOf(key.controls[0]), numbersOf(key.controls[1]), value}) addPoint(point);
    }
  }

  Unpacked finish() && {
    const auto isBefore = [](const Target& a, const Target& b) {
      return std::tie(a.entity, a.field) < std::tie(b.entity, b.field);
    };
    const std::vector<Target> met = timeline_.fields;
    std::vector<Target>& sorted = timeline_.fields;
    format::sort(sorted, isBefore);
    for (Track& track : timeline_.tracks) {
      Slot* entry = &timeline_.operands[timeline_.blocks[track.block].entry];
      for (std::uint32_t& field : track.fields) {
        field = static_cast<std::uint32_t>(std::lower_bound(sorted.begin(), sorted.end(), met[field], isBefore) -
                                           sorted.begin());
        *entry++ = Slot::make(Slot::Space::kRegister, field);  // The reads are a clip's only registers.
      }
    }
    timeline_.instructions.shrink_to_fit();
    timeline_.operands.shrink_to_fit();
    made_.constants.shrink_to_fit();
    return std::move(made_);
  }

 private:
  template <class T>
  static std::uint32_t sizeOf(const std::vector<T>& items) {
    return static_cast<std::uint32_t>(items.size());
  }
  Slot constant(float value) {
    made_.constants.push_back(value);
    return Slot::make(Slot::Space::kConstant, sizeOf(made_.constants) - 1);
  }

  const Rig& rig_;
  Unpacked made_;
  Timeline& timeline_;
};

}  // namespace

Codes stepsOf(const Numbers& numbers, int exponent) {
  constexpr auto kMost = static_cast<double>(kMaxSteps - 1);
  Codes steps{};
  const double scale = std::ldexp(1.0, -exponent);
  for (std::size_t i = 0; i < 4; ++i) steps[i] = std::llround(std::clamp(numbers[i] * scale, -kMost, kMost));
  return steps;
}

Numbers numbersOf(const Codes& steps, int exponent, TrackKind kind) {
  std::int64_t squares = 0;
  for (const std::int64_t count : steps) squares += count * count;
  const bool isRotation = kind == TrackKind::kQuat && squares > 0;
  const double step = isRotation ? 1 / std::sqrt(static_cast<double>(squares)) : std::ldexp(1.0, exponent);
  Numbers numbers{};
  for (std::size_t i = 0; i < 4; ++i) numbers[i] = static_cast<float>(static_cast<double>(steps[i]) * step);
  return numbers;
}

bool fitsKeys(const Curve& curve) {
  const auto isShared = [](Slot slot) {
    return slot.space() == Slot::Space::kConstant && slot.index() < kClipConstants;
  };
  return curve.kind != CurveKind::kCrossFade && curve.numbers.size() <= 4 &&
         std::all_of(curve.numbers.begin(), curve.numbers.end(), isShared);
}

bool areKeysSound(const Module& module, const Timeline& clip) {
  std::vector<std::uint32_t> places;
  std::optional<std::uint32_t> known;
  const auto hasEase = [&](const Key& key) {
    const std::uint32_t ease = key.arrival.ease;
    return std::exchange(known, ease) == ease || (ease < module.curves.size() && fitsKeys(module.curves[ease]));
  };
  const bool isWhole = readKeys(module.rigs[clip.rig], clip, [&](const auto& /*grid*/, const KeyTrack& track) {
    places.push_back(track.place);
    return std::all_of(track.keys.begin(), track.keys.end(), hasEase);
  });
  format::sort(places);
  return isWhole && std::adjacent_find(places.begin(), places.end()) == places.end();
}

Unpacked unpack(const Module& module, const Timeline& clip) {
  Unpacker unpacker(module, clip);
  readKeys(module.rigs[clip.rig], clip,
           [&](const auto& grid, const KeyTrack& track) { return unpacker.add(grid, track), true; });
  return std::move(unpacker).finish();
}

}  // namespace tween::format
