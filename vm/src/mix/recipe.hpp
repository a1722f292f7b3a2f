#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mix/stacks.hpp"
#include "sweep/page_kernels.hpp"

// A recipe is a stack's layers as a short program on columns. Stacks that come to the same program share it, each in
// one lane, and differ only in their operands: where their layers' values are, and the constants that go with them.
// It holds no state of its own, so it can be thrown away and built again from the stack at any time.

namespace tween::detail {

/// One instruction. It works on a column for each field, and on a few inputs that earlier steps have loaded.
struct Step {
  enum class Op : std::uint8_t {
    kOutput,     ///< Input `index` = a playback's output. `operand` has where its first is, and `detail` counts on.
    kConstant,   ///< Input `index` = the operand itself.
    kWeight,     ///< The weight = that of the fade in `operand`: its progress, or with `detail` 1 its offset's share.
    kOverride,   ///< Field `index` = the output, as for kOutput, in the lanes where the tick has touched it.
    kFade,       ///< Field `index` = from kFirst to kSecond by the weight, as its Mix in `detail` says.
    kSlerp,      ///< The same for a rotation. The bytes of `detail` are its four fields, or kNoField.
    kKeepBases,  ///< The fields are now the bases. What follows are the offsets.
    kAdd,        ///< Field `index` += kSecond less kFirst; unless `detail` is kWhole, times the weight.
    kRotate,     ///< The same for a rotation, with the fields as for kSlerp. `index` is 1 if it is weighted.
    // The rest are the steps of OverlayWalk, and come last. Their fields are in `detail`, as for kSlerp.
    kKeep,  ///< The Bank is `index`.
    kSwap,
    kApply,      ///< The ApplyOperands begin at `operand`, and `detail` steps of kTrack follow.
    kTrack,      ///< `operand` is its place in TimelineData::overlays.
    kPin,        ///< Field `index` = the operand itself.
    kWeigh,      ///< `operand` has the playback.
    kWeighFade,  ///< `operand` has the fade.
    kMix,        ///< The Bank is `index`, and the TrackKind `operand`.
  };
  enum ApplyOperand : std::uint8_t {
    kId,
    kPlan,    ///< Twice its home in Tables, plus 1 under pingPong; or kNone if it must go by itself.
    kPlace,   ///< In its table.
    kCycles,  ///< Its total as a float, or fewer if that cannot hold it.
  };
  /// The last two round the weight: see Fades::isHeavier.
  enum Mix : std::uint8_t { kWhole, kPlain, kAngle, kDiscrete, kDiscreteLeaving };
  /// Two inputs of up to four parts.
  static constexpr std::uint8_t kFirst = 0;
  static constexpr std::uint8_t kSecond = 4;
  static constexpr std::uint8_t kNoField = 0xFF;

  Op op = Op::kKeepBases;
  std::uint8_t index = 0;
  std::uint16_t operand = 0;
  std::uint32_t detail = 0;

  friend bool operator==(const Step&, const Step&) = default;
};

struct Recipe {
  /// A stack that needs more of any of these is left to the scalar mixer.
  static constexpr std::size_t kMaxLayers = 32;
  static constexpr std::size_t kMaxFields = 64;
  static constexpr std::size_t kMaxComponents = 8;
  /// Likewise, for a stack with overlays.
  static constexpr std::size_t kMaxCoveredCells = 24;
  static constexpr std::size_t kMaxOverlayFloats = 2048;

  /// What the stacks of a recipe have in common.
  struct Form {
    std::vector<Step> steps;
    /// The first `cells` are those of the stack's cells, in their order. Operand 0 is where those lie in the arena.
    std::vector<const HostField*> fields;
    std::uint32_t cells = 0;
    /// Those of one stack. Only their count is part of the form.
    std::vector<std::uint32_t> operands;
    /// No layer moves, so nothing changes unless the host writes.
    bool isStill = true;
  };
  /// 64 lanes. A column of 32-bit words for each operand follows it.
  struct alignas(64) Page {
    Entity entities[kPageLanes];
    StackId stacks[kPageLanes];
    /// What the last tick has found, for each component.
    Lanes written[kMaxComponents];
    Lanes dead[kMaxComponents];

    std::uint32_t* operand(std::size_t index) {
      return reinterpret_cast<std::uint32_t*>(this + 1) + index * kPageLanes;
    }
  };

  List<Step> steps;
  List<const HostField*> fields;
  List<Component*> components;
  List<Store> stores;
  List<std::uint32_t> pages;  ///< Blocks of the arena.
  std::uint32_t cells = 0;
  std::uint32_t operands = 0;
  /// Its stacks have the lanes from 0 on, with no gaps.
  std::uint32_t count = 0;
  bool isStill = false;
  std::uint64_t hash = 0;
  Ring ring;
};

/// Holds the recipes, and the stacks' lanes in them.
class Recipes {
 public:
  struct State {
    Slab<Recipe> recipes;
    Buckets byHash;
    /// About how much of the arena they take.
    std::size_t bytes = 0;
  };

  Recipes(Arena& arena, Stacks& stacks) : arena_(arena), stacks_(stacks) {}

  /// Gives a stack a lane in the recipe of this form, which is made if there is none. Unless `mayGrow`, it returns
  /// false if that would take more than was reserved.
  bool assign(StackId stack, const Recipe::Form& form, bool mayGrow);
  /// Takes away its lane, if it has one. A recipe goes with its last stack.
  void remove(StackId stack);

  const Recipe& operator[](std::size_t index) const { return state_.recipes[index]; }
  /// One more than the highest index. Some below it may have no stacks.
  [[nodiscard]] std::size_t end() const { return state_.recipes.end(); }
  [[nodiscard]] Recipe::Page& page(const Recipe& recipe, std::size_t index) const {
    return *arena_.at<Recipe::Page>(arena_[recipe.pages][index]);
  }
  static std::size_t pageBytes(std::size_t operands) {
    return sizeof(Recipe::Page) + operands * kPageLanes * sizeof(std::uint32_t);
  }
  /// `bytes` is their share of the arena.
  void reserve(Room& room, std::size_t bytes);
  State& state() { return state_; }

 private:
  [[nodiscard]] auto ringOf() {
    return [this](std::uint32_t index) -> Ring& { return state_.recipes[index].ring; };
  }
  [[nodiscard]] bool hasForm(const Recipe& recipe, const Recipe::Form& form) const;
  std::uint32_t find(const Recipe::Form& form, std::uint64_t hash);
  std::uint32_t add(const Recipe::Form& form, std::uint64_t hash);

  Arena& arena_;
  Stacks& stacks_;
  State state_;
  std::size_t reservedBytes_ = 0;
};

/// What the jobs of one tick share while they run recipes. None of them changes it.
struct RecipeContext {
  const Arena& arena;
  /// Two for each fade: see Step::Op::kWeight.
  const float* weights;
  const PageContext& pages;
  const Tables& tables;
  /// Passes columns of values, of which the first are so many cells, through the steps of overlays.
  void (*runOverlays)(const RecipeContext& context, std::span<const Step> steps, Recipe::Page& page, Column* values,
                      std::size_t cells, std::size_t lanes);
};
/// Combines and stores the first `count` lanes of a page. It writes only to the page, and to its stacks' cells and
/// entities.
using RunRecipe = void (*)(const RecipeContext& context, const Recipe& recipe, Recipe::Page& page, std::size_t count);
/// Those of the best target that the CPU has.
RunRecipe recipeKernel();
decltype(RecipeContext::runOverlays) overlayKernel();

}  // namespace tween::detail
