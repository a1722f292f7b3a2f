#include "encode/packer.hpp"

#include <map>
#include <utility>

#include "encode/thinning.hpp"
#include "format/verify.hpp"

namespace tween::encode {
namespace {

using format::Codes;
using format::Instruction;
using format::Key;
using format::KeyTrack;
using format::Slot;

/// Fewer gain little by being packed, and would lose the lines of their source. Timelines with entity parameters are
/// counted together, as the clips of one model.
constexpr std::size_t kFewestInstructions = 32;

template <class Visit>
void forEachSlot(format::Module& module, Visit visit) {
  const auto visitAll = [&](auto& slots) { std::ranges::for_each(slots, visit); };
  for (format::Curve& curve : module.curves) visitAll(curve.numbers);
  for (format::Timeline& timeline : module.timelines) {
    visitAll(timeline.operands);
    visitAll(timeline.derived);
    for (format::Emit& emit : timeline.emits) visitAll(emit.values);
    for (format::Operation& operation : timeline.code) {
      for (int i = 0; i < describe(operation.op).count; ++i) visit(operation.inputs[static_cast<std::size_t>(i)]);
    }
    for (format::Tracker& tracker : timeline.trackers) {
      visitAll(tracker.value);
      visitAll(tracker.spring);
    }
  }
}

/// Keeps just the constants that are used, those of the curves first.
void renumberConstants(format::Module& module) {
  const std::vector<float> old = std::exchange(module.constants, {});
  std::vector<std::uint32_t> places(old.size(), format::kNone);
  forEachSlot(module, [&](Slot& slot) {
    if (slot.space() != Slot::Space::kConstant) return;
    std::uint32_t& place = places[slot.index()];
    if (place == format::kNone) {
      place = static_cast<std::uint32_t>(module.constants.size());
      module.constants.push_back(old[slot.index()]);
    }
    slot = Slot::make(Slot::Space::kConstant, place);
  });
}

bool isConstant(Slot slot) { return slot.space() == Slot::Space::kConstant; }

struct Clip {
  format::Timeline* timeline = nullptr;
  std::vector<format::Flicks> grid{0};
  std::vector<KeyTrack> tracks;
};

/// Whether all but its tracks would do for a clip.
bool mayBeClip(const format::Timeline& it) {
  const auto isEntity = [](const format::Parameter& parameter) { return parameter.value.type == Type::kEntity; };
  const auto isFixed = [](const format::Emit& emit) { return std::ranges::all_of(emit.values, isConstant); };
  return it.instructions.size() + it.tracks.size() <= format::kMaxKeys && !it.tracks.empty() &&
         it.repeat.length <= format::kLongestClip && it.overlays.empty() && it.trackers.empty() && it.derived.empty() &&
         !it.hasPlace && !it.hasVelocities && it.timing.steps.empty() && std::ranges::all_of(it.parameters, isEntity) &&
         std::ranges::all_of(it.emits, isFixed);
}

/// Adds a track as keys, if it begins at 0 and each of its tweens goes on from the one before.
bool addTrack(const format::Module& module, const format::Track& track, Clip& clip) {
  const format::Timeline& timeline = *clip.timeline;
  const std::size_t width = track.fields.size();
  const auto instructions = format::slice(timeline.instructions, timeline.blocks[track.block].instructions);
  std::vector<Key>& keys = clip.tracks.emplace_back(KeyTrack{.hasFrom = instructions[0].hasFrom}).keys;
  format::Flicks end = 0;
  for (const Instruction& it : instructions) {
    const auto operands = format::slice(timeline.operands, {it.operands, static_cast<std::uint32_t>(operandCount(it))});
    const unsigned used = (1U << 2 * width) - 1;
    if (it.begin != end || it.width != width || ((it.parts ^ format::kAllParts) & used) != 0 ||
        !format::fitsKeys(it.opcode, width) || !format::fitsKeys(module.curves[it.ease]) ||
        !std::ranges::all_of(operands, isConstant))
      return false;
    std::array<Codes, 4> points{};
    for (std::size_t i = 0; i < operands.size(); ++i)
      points[i / width][i % width] = std::bit_cast<std::uint32_t>(module.constants[operands[i].index()]);
    if (keys.empty()) keys.push_back({.value = points[0]});
    if (points[0] != (it.length > 0 ? keys.back().value : points[1])) return false;
    end += it.length;
    const auto time = std::lower_bound(clip.grid.begin(), clip.grid.end(), end) - clip.grid.begin();
    keys.push_back({static_cast<std::uint32_t>(time),
                    points[1],
                    it.length > 0 ? format::Arrival{it.opcode, it.ease} : format::Arrival(),
                    it.order,
                    {points[2], points[3]}});
  }
  return true;
}

std::optional<Clip> clipOf(const format::Module& module, format::Timeline& timeline) {
  if (!mayBeClip(timeline)) return {};
  Clip clip{&timeline};
  for (const Instruction& it : timeline.instructions) {
    if (it.opcode == format::Opcode::kRepeat) return {};
    clip.grid.push_back(it.begin + it.length);
  }
  std::sort(clip.grid.begin(), clip.grid.end());
  clip.grid.erase(std::unique(clip.grid.begin(), clip.grid.end()), clip.grid.end());
  for (const format::Track& track : timeline.tracks) {
    if (!addTrack(module, track, clip)) return {};
  }
  return clip;
}

/// Clips with the same parameters share a rig, unless they split their fields into other tracks.
class Rigs {
 public:
  explicit Rigs(std::vector<format::Rig>& rigs) : rigs_(rigs) {}

  /// Sets the timeline's rig, and the places of its tracks.
  void add(Clip& clip) {
    format::Timeline& timeline = *clip.timeline;
    std::vector<std::string> names;
    names.reserve(timeline.parameters.size());
    for (const format::Parameter& parameter : timeline.parameters) names.push_back(parameter.name);
    std::vector<format::RigTrack> tracks;
    for (const format::Track& track : timeline.tracks) {
      tracks.push_back({timeline.fields[track.fields[0]].entity, track.kind});
      for (const std::uint32_t field : track.fields) tracks.back().fields.push_back(timeline.fields[field].field);
    }
    const auto [latest, isNew] = latest_.try_emplace(names);
    if (isNew || !std::ranges::all_of(tracks, [&, rig = latest->second](const auto& it) { return fits(rig, it); })) {
      latest->second = static_cast<std::uint32_t>(rigs_.size());
      rigs_.push_back({std::move(names)});
    }
    timeline.rig = latest->second;
    std::vector<format::RigTrack>& shared = rigs_[timeline.rig].tracks;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      std::uint32_t& place = clip.tracks[i].place;
      for (const std::uint32_t field : tracks[i].fields)
        place = places_.try_emplace({timeline.rig, tracks[i].entity, field}, shared.size()).first->second;
      if (place == shared.size()) shared.push_back(tracks[i]);
      // The usual value is the one that most clips begin with.
      const Codes& first = clip.tracks[i].keys[0].value;
      if (++votes_[{timeline.rig, place, first}] > votes_[{timeline.rig, place, format::codesOf(shared[place].usual)}])
        shared[place].usual = format::numbersOf(first);
    }
  }

 private:
  [[nodiscard]] bool fits(std::uint32_t rig, const format::RigTrack& track) const {
    return std::ranges::all_of(track.fields, [&](std::uint32_t field) {
      const auto found = places_.find({rig, track.entity, field});
      const format::RigTrack& known = found != places_.end() ? rigs_[rig].tracks[found->second] : track;
      return known.kind == track.kind && known.fields == track.fields;
    });
  }

  std::vector<format::Rig>& rigs_;
  std::map<std::vector<std::string>, std::uint32_t> latest_;
  /// By rig, entity and field.
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> places_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, Codes>, std::size_t> votes_;
};

/// Sets how its values are guessed to whatever is shortest, and returns the bits that it then takes.
std::size_t chooseGuesses(KeyTrack& track, const format::Rig& rig, std::size_t times) {
  const auto size = [&] {
    format::BitWriter bits;
    format::KeyCoder(bits, rig, times).code(track);
    return bits.size();
  };
  if (track.keys.size() == 2) return size();
  // The larger a part is, the better the others tell its size.
  std::array<double, 4> sums{};
  for (std::size_t i = 1; i + 1 < track.keys.size(); ++i) {
    for (std::size_t part = 0; part < 4; ++part) {
      const std::int64_t code = track.keys[i].value[part];
      sums[part] += std::abs(track.isRounded ? static_cast<double>(code) : double{format::floatOf(code)});
    }
  }
  track.lastPart = static_cast<std::uint8_t>(std::max_element(sums.begin(), sums.end()) - sums.begin());
  track.extrapolates = false;
  const std::size_t staying = size();
  track.extrapolates = true;
  const std::size_t goingOn = size();
  track.extrapolates = goingOn < staying;
  return std::min(staying, goingOn);
}

/// Returns the error of the shortest form that it finds.
double shorten(KeyTrack& track, const format::Rig& rig, std::span<const format::Flicks> grid, double tolerance) {
  std::size_t least = chooseGuesses(track, rig, grid.size());
  double error = 0;
  for (Thinned& it : thin(track, rig.tracks[track.place].kind, grid, tolerance)) {
    const std::size_t size = chooseGuesses(it.track, rig, grid.size());
    if (size >= least) continue;
    least = size;
    error = it.error;
    track = std::move(it.track);
  }
  return error;
}

}  // namespace

Packer::Packer(format::Module& module, double tolerance) {
  const auto clipIn = [&](format::Timeline& it) {
    const bool isWanted = tolerance > 0 || !it.parameters.empty() || it.instructions.size() >= kFewestInstructions;
    return isWanted ? clipOf(module, it) : std::nullopt;
  };
  std::size_t instructions = 0;
  for (format::Timeline& timeline : module.timelines) {
    if (instructions < kFewestInstructions && clipIn(timeline)) instructions += timeline.instructions.size();
  }
  if (instructions < (tolerance > 0 ? 1 : kFewestInstructions)) return;
  renumberConstants(module);

  std::vector<Clip> clips;
  Rigs rigs(module.rigs);
  for (format::Timeline& timeline : module.timelines) {
    if (std::optional<Clip> clip = clipIn(timeline)) rigs.add(clips.emplace_back(*std::move(clip)));
  }
  for (Clip& clip : clips) {
    format::Timeline& it = *clip.timeline;
    const format::Rig& rig = module.rigs[it.rig];
    format::BitWriter bits;
    codeGrid(bits, clip.grid, it.repeat.length);
    bits.number(clip.tracks.size(), 0);
    format::KeyCoder coder(bits, rig, clip.grid.size());
    for (KeyTrack& track : clip.tracks) {
      worstError_ = std::max(worstError_, shorten(track, rig, clip.grid, tolerance));
      coder.code(track);
    }
    it.keys = streams_.emplace_back(std::move(bits).finish());
    it.parameters = {};
    it.fields = {};
    it.tracks = {};
    it.blocks = {};
    it.instructions = {};
    it.operands = {};
    it.code = {};
    it.setup = {};
    for (format::Emit& emit : it.emits) emit.code = {};
  }
  renumberConstants(module);
}

}  // namespace tween::encode
