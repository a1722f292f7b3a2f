#pragma once

#include <vector>

#include "mix/mixer.hpp"
#include "mix/recipe.hpp"
#include "sweep/jobs.hpp"

namespace tween::detail {

/// The stacks' part in a tick. It turns those that have changed into recipes, and runs the recipes on what the sweep
/// has evaluated. Only the runtime calls it.
class Combiner {
 public:
  struct State {
    /// The moment of the last tick that ran to its end. Every playback had been brought up to it.
    Flicks sweptAt = -1;
    /// The Host::version that the recipes were made for.
    std::uint64_t version = 0;
  };

  Combiner(Core& core, Mixer& mixer, const Jobs& jobs) : core_(core), mixer_(mixer), jobs_(jobs) {}

  /// Before the sweep. A stack that is no longer needed goes, and its playbacks write directly again.
  void prepare();
  /// After it.
  void run();

  Recipes& recipes() { return recipes_; }
  State& state() { return state_; }
  void reserve(Room& room, std::size_t layers, std::size_t fades, std::size_t fields);

 private:
  /// For each of the host's fields: what the stack that is being built does with it.
  struct Use {
    std::uint64_t build = 0;
    std::uint32_t writers = 0;
    std::uint8_t column = Step::kNoField;
  };

  class OverlaySteps;

  /// Returns whether the stack must be built again in the next tick.
  bool build(StackId id);
  /// Returns whether some field has more than one base layer.
  bool countWriters(const Stack& stack);
  void dissolve(StackId id);
  /// Decides, for the fades in a stack, whether they go pose by pose. Returns whether the stack is left to one that
  /// does.
  bool judgeFades(const Stack& stack);
  void runPoseFades();
  void addBase(const Stack& stack, const Layer& layer);
  void addFade(const Stack& stack, const Playback& owner);
  void addOffset(const Stack& stack, const Layer& layer);
  void addOverlays(const Stack& stack);
  [[nodiscard]] bool suitsRecipe();
  void leaveToMixer(StackId id);
  void report(const Recipe& recipe);

  Use& useOf(const HostField& field);
  std::uint8_t columnOf(const HostField& field);
  std::uint16_t addOperand(std::uint32_t word);
  /// The operand for a playback's outputs.
  std::uint16_t addOutputs(const Playback& playback);
  void addConstant(std::size_t input, float value);
  template <class Visit>
  void forEachLayer(const Layers& layers, Visit visit) const {
    for (const Layer& layer : core_.arena[layers.list]) {
      if (layer.kind() != Layer::Kind::kVacant) visit(layer);
    }
  }

  Core& core_;
  Mixer& mixer_;
  const Jobs& jobs_;
  Recipes recipes_{core_.arena, mixer_.stacks()};
  State state_;
  RunRecipe kernel_ = recipeKernel();
  decltype(RecipeContext::runOverlays) overlayKernel_ = overlayKernel();
  std::vector<float> weights_;
  /// The stacks that the scalar mixer does in this tick.
  std::vector<StackId> scalar_;

  /// The fades that go pose by pose in this tick.
  struct PoseFade {
    std::uint32_t index = 0;
    bool isWritten = false;
  };
  std::vector<PoseFade> poseFades_;

  std::uint64_t pass_ = 0;
  std::uint64_t build_ = 0;
  std::vector<Use> uses_;
  Recipe::Form form_;
  bool needsMixer_ = false;
  bool isUnreserved_ = false;
};

}  // namespace tween::detail
