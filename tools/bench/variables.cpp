// Vm::to, on variables that have no binding.

#include "formulas.hpp"
#include "vm_frames.hpp"

namespace bench::frames {
namespace {

constexpr const char* kNoTimelines = "timeline unused { step 1s }";

struct Variables final : OnVm<Sprite> {
  explicit Variables(const Plain<Sprite>& other) : OnVm(other, kNoTimelines) {
    for (std::size_t e = 0; e < entities(); ++e) {
      const auto length = tween::Time::fromFlicks(std::lround(lengthOf(e) * kFramesPerSecond) *
                                                  tween::Time::kFlicksPerSecond / kFramesPerSecond);
      vm().to(&items[e].x, homeOf(e), length, {.ease = tween::ease::quadInOut, .pingPong = true}).value();
    }
  }
};

/// As `churn`: each hop's `onFinish` starts the next.
class Chained final : public VmWorkload {
 public:
  Chained() : VmWorkload(kChurnEntities), hops_(kChurnEntities) {
    makeVm(bytecodeOf(kNoTimelines));
    for (Hop& hop : hops_) {
      hop.length = uniform(0.2F, 0.6F);
      start(hop);
    }
  }

  void check() const override {
    for (std::size_t e = 0; e < hops_.size(); ++e) {
      const Hop& hop = hops_[e];
      const std::int64_t elapsed = tween::Time(now()).flicks() % hop.length.flicks();
      const double weight = quadOut(static_cast<double>(elapsed) / static_cast<double>(hop.length.flicks()));
      expectNear(hop.position[0], lerp(hop.from, hop.to, weight), 1e-2, e);
      expectNear(hop.position[1], -lerp(hop.from, hop.to, weight), 1e-2, e);
    }
  }

 private:
  struct Hop {
    std::array<float, 2> position{};
    tween::Time length;
    float from = 0;
    float to = 0;
  };

  void start(Hop& hop) {
    next_ = next_ > 500 ? 0 : next_ + 7;
    hop.from = std::exchange(hop.to, next_);
    const tween::Handle handle =
        vm().to(&hop.position, {next_, -next_}, hop.length, {.ease = tween::ease::quadOut}).value();
    vm().onFinish(handle, [this, &hop] { start(hop); }).value();
  }

  std::vector<Hop> hops_;
  float next_ = 0;
};

}  // namespace

Sides variables() { return sidesOf<Variables>(plainVariables()); }
Sides chained() { return {std::make_unique<Chained>(), plainChurn()}; }

}  // namespace bench::frames
