#include "rigs.hpp"

#include <sstream>

#include "vm_frames.hpp"

namespace bench::rigs {
namespace {

/// As `tweenc import --rig` writes clips.
std::string makeSource() {
  std::ostringstream out;
  out.precision(9);
  std::size_t index = 0;
  for (const Clip& clip : makeClips()) {
    out << "timeline clip" << index++;
    for (std::size_t joint = 0; joint < kJoints; ++joint) out << (joint == 0 ? "(j" : ", j") << joint << ": entity";
    out << ") {\nchannel clip\n";
    for (const Channel& it : clip.channels) {
      out << "keys "
          << (it.offset == 0   ? "translate3D"
              : it.offset == 3 ? "rotate3D"
                               : "scale3D")
          << " on j" << it.joint;
      for (std::size_t key = 0; key < it.times.size(); ++key) {
        out << (key == 0 ? " {" : ",") << std::lround(it.times[key] * kFramesPerSecond) << " * 1s / "
            << kFramesPerSecond << (it.width == 4 ? ": quat" : ": ");
        for (std::size_t i = 0; i < it.width; ++i) out << (i == 0 ? "(" : ", ") << it.values[key * it.width + i];
        out << ")";
      }
      out << "}\n";
    }
    out << "}\n";
  }
  return out.str();
}

class Crowd final : public VmWorkload {
 public:
  Crowd(const frames::Plain<Body>& plain, Kind kind)
      : VmWorkload(plain.entities()), plain_(plain), joints_(entities()), kind_(kind) {
    makeVm(bytecodeOf(makeSource()));
    clips_ = program().timelines();
    vm().bind("Transform3D", arrayOf(joints_), bodyFields()).value();
    for (std::size_t i = 0; i < kCharacters; ++i) {
      vm().seek(play(i, 0, kJoints, {}), static_cast<double>(phaseOf(i)) / kFramesPerSecond).value();
      if (kind == Kind::kWeighted) play(i, 1, kUpperBody, {.weight = kUpperWeight, .partial = true});
    }
  }

  void tick() override {
    for (std::size_t i = 0; kind_ == Kind::kFading && i < kCharacters; ++i) {
      if (isDue(i, tick_)) play(i, 1 + tick_ / kTicksPerTurn, kJoints, {.fade = double{kFadeTicks} / kFramesPerSecond});
    }
    ++tick_;
    VmWorkload::tick();
  }

  void check() const override {
    using Floats = std::array<float, 10>;
    for (std::size_t joint = 0; joint < entities(); ++joint) {
      const auto found = std::bit_cast<Floats>(joints_[joint]);
      const auto expected = std::bit_cast<Floats>(plain_.shown()[joint]);
      for (std::size_t i = 0; i < found.size(); ++i) expectNear(found[i], expected[i], 1e-3, joint);
    }
  }

 private:
  /// On the first joints of a character. One with a weight has a channel of its own, on another entity.
  tween::Handle play(std::size_t character, std::size_t turn, std::size_t joints, tween::PlayOptions options) {
    arguments_.clear();
    for (std::size_t joint = 0; joint < kJoints; ++joint)
      arguments_.emplace_back(
          tween::Value::fromEntity(joint < joints ? character * kJoints + joint : tween::kNoEntity));
    options.times = tween::kForever;
    return vm()
        .play(clips_[clipOf(character, turn)], character * kJoints + (options.weight ? 1 : 0), arguments_, options)
        .value();
  }

  const frames::Plain<Body>& plain_;
  std::vector<Body> joints_;
  std::vector<tween::Timeline> clips_;
  std::vector<tween::Argument> arguments_;
  Kind kind_;
  std::size_t tick_ = 0;
};

frames::Sides sidesOf(Kind kind) {
  frames::PlainPointer<Body> plain = plainCrowd(kind);
  WorkloadPointer onVm = std::make_unique<Crowd>(*plain, kind);
  return {std::move(onVm), std::move(plain)};
}

}  // namespace

frames::Sides looping() { return sidesOf(Kind::kLooping); }
frames::Sides fading() { return sidesOf(Kind::kFading); }
frames::Sides weighted() { return sidesOf(Kind::kWeighted); }

}  // namespace bench::rigs
