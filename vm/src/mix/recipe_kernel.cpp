// Runs a recipe across the stacks of one page: combines their layers, and stores the results.

// clang-format off
#include "kernels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mix/recipe_kernel.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include "kernels/blends-inl.hpp"
#include "kernels/operations-inl.hpp"
#include "mix/recipe.hpp"
#include "sweep/components-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE Mask isUntouched(Floats output) {
  return sameBits(output, hn::BitCast(FloatTag(), splat(static_cast<std::int32_t>(kUntouched))));
}

/// The floats at `first` plus each lane's offset. Playbacks that were started together mostly lie side by side.
HWY_INLINE Floats gather(const float* first, const std::uint32_t* offsets) {
  const Ints wanted = hn::LoadU(IntTag(), reinterpret_cast<const std::int32_t*>(offsets));
  if (hn::AllTrue(IntTag(), wanted - splat(static_cast<std::int32_t>(offsets[0])) == hn::Iota(IntTag(), 0)))
    return load(first + offsets[0]);
  return hn::GatherIndex(FloatTag(), first, wanted);
}

class RecipePage {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the columns are filled as far as they are used.
  HWY_INLINE RecipePage(const RecipeContext& context, const Recipe& recipe, Recipe::Page& page, std::size_t count)
      : context_(context),
        recipe_(recipe),
        page_(page),
        words_(context.arena.at<float>(0)),
        fields_(context.arena[recipe.fields]),
        hosts_(context.arena[recipe.components]),
        lanes_((count + kLanes - 1) / kLanes * kLanes),
        used_(kAllLanes >> (kPageLanes - count)),
        all_(kAllLanes >> (kPageLanes - lanes_)) {
    // The rest of the last vector repeats the first lane, so that no load or store needs a mask.
    if (count == lanes_) return;
    std::fill(page.entities + count, page.entities + lanes_, page.entities[0]);
    const Mask isUsed = maskOf(FloatTag(), used_, lanes_ - kLanes);
    for (std::size_t i = 0; i < recipe.operands; ++i) {
      auto* const last = reinterpret_cast<std::int32_t*>(page.operand(i) + lanes_ - kLanes);
      const Ints first = splat(static_cast<std::int32_t>(page.operand(i)[0]));
      hn::StoreU(hn::IfThenElse(hn::RebindMask(IntTag(), isUsed), hn::LoadU(IntTag(), last), first), IntTag(), last);
    }
  }

  HWY_INLINE void run() {
    for (std::size_t i = 0; i < hosts_.size(); ++i) {
      dead_[i] = components_[i].find(*hosts_[i], page_.entities, all_, lanes_);
      page_.written[i] = page_.dead[i] = 0;
    }
    if (!look() && recipe_.isStill) return;
    std::fill(written_ + recipe_.cells, written_ + fields_.size(), 0);
    std::span<const Step> steps = context_.arena[recipe_.steps];
    for (; !steps.empty() && steps[0].op < Step::Op::kKeep; steps = steps.subspan(1)) perform(steps[0]);
    if (!steps.empty()) context_.runOverlays(context_, steps, page_, values_, recipe_.cells, lanes_);
    for (std::size_t cell = 0; cell < recipe_.cells; ++cell) findChanges(cell);
    storeFields();
    for (std::size_t cell = 0; cell < recipe_.cells; ++cell) keep(cell);
  }

 private:
  [[nodiscard]] HWY_INLINE std::size_t hostOf(const HostField& field) const {
    std::size_t index = 0;
    while (hosts_[index] != field.component) ++index;
    return index;
  }
  /// The base of a lane's cell. What was stored follows it.
  [[nodiscard]] HWY_INLINE float* firstCell(std::size_t cell) const {
    return words_ + (cell * sizeof(Cell) + offsetof(Cell, base)) / 4;
  }

  /// As Mixer::look, for each cell. Returns whether the host has written to any.
  HWY_INLINE bool look() {
    const std::uint32_t* const cells = page_.operand(0);
    const std::size_t lanes = lanes_;
    Lanes anyTaken = 0;
    for (std::size_t cell = 0; cell < recipe_.cells; ++cell) {
      const std::size_t host = hostOf(*fields_[cell]);
      page_.dead[host] = dead_[host] & used_;
      float* const stored = stored_[cell].lanes;
      components_[host].read(*fields_[cell], all_ & ~dead_[host], stored);
      const float* const first = firstCell(cell);
      forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
        for (std::size_t k = 0; k < kLanes; ++k)
          std::memcpy(pairs_ + 2 * (i + k), first + cells[i + k], 2 * sizeof(float));
      });
      Lanes kept = 0;
      forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
        Floats base;
        Floats left;
        hn::LoadInterleaved2(FloatTag(), pairs_ + 2 * i, base, left);
        const Mask isOurs = sameBits(left, load(stored + i));
        store(hn::IfThenElse(isOurs, base, load(stored + i)), values_[cell].lanes + i);
        kept |= lanesWhere(FloatTag(), isOurs, i);
      });
      anyTaken |= taken_[cell] = all_ & ~kept;
    }
    return anyTaken != 0;
  }

  HWY_INLINE void perform(const Step& step) {
    const std::size_t lanes = lanes_;
    const std::uint32_t* const operand = page_.operand(step.operand);
    float* const field = values_[step.index].lanes;
    const float* const first = inputs_[Step::kFirst];
    const float* const second = inputs_[Step::kSecond];
    const float* const outputs = words_ + step.detail;
    switch (step.op) {
      case Step::Op::kOutput: {
        float* const to = loaded_[step.index].lanes;
        forEachVector(lanes, [&](std::size_t i) HWY_ATTR { store(gather(outputs, operand + i), to + i); });
        inputs_[step.index] = to;
        return;
      }
      case Step::Op::kConstant: inputs_[step.index] = reinterpret_cast<const float*>(operand); return;
      case Step::Op::kWeight:
        for (std::size_t lane = 0; lane < lanes; ++lane)
          weights_.lanes[lane] = context_.weights[2 * operand[lane] + step.detail];
        return;
      case Step::Op::kOverride: {
        Lanes kept = 0;
        for (std::size_t i = 0; i < lanes; i += kLanes) {
          const Floats value = gather(outputs, operand + i);
          store(hn::IfThenElse(isUntouched(value), load(field + i), value), field + i);
          kept |= lanesWhere(FloatTag(), isUntouched(value), i);
        }
        written_[step.index] |= all_ & ~kept;
        return;
      }
      case Step::Op::kFade: {
        // A side is untouched only if the sweep has left it to the scalar mixer, which then does the whole fade.
        Lanes kept = 0;
        for (std::size_t i = 0; i < lanes; i += kLanes) {
          const Floats from = load(first + i);
          const Floats to = load(second + i);
          const Floats weight = weightFor(step, i);
          const Floats between = lerp(from, step.detail == Step::kAngle ? nearestAngle(from, to) : to, weight);
          const Mask isLeft = hn::Or(isUntouched(from), isUntouched(to));
          store(hn::IfThenElse(isLeft, load(field + i),
                               landOn(to, weight, hn::IfThenElse(weight == splat(0.0F), from, between))),
                field + i);
          kept |= lanesWhere(FloatTag(), isLeft, i);
        }
        written_[step.index] |= all_ & ~kept;
        return;
      }
      case Step::Op::kKeepBases:
        for (std::size_t cell = 0; cell < recipe_.cells; ++cell) {
          float* const bases = values_[cell].lanes;
          for (std::size_t lane = 0; fields_[cell]->additiveOutput && lane < lanes; ++lane)
            bases[lane] = roundedFor(*fields_[cell], bases[lane]);
          forEachVector(lanes, [&](std::size_t i) HWY_ATTR { store(load(bases + i), bases_[cell].lanes + i); });
        }
        return;
      case Step::Op::kAdd:
        return forEachVector(lanes, [&, isWeighted = step.detail != Step::kWhole](std::size_t i) HWY_ATTR {
          const Floats weight = isWeighted ? weightFor(step, i) : splat(1.0F);
          const Mask isPlain = hn::And(weight == splat(1.0F), load(field + i) == load(first + i));
          const Floats sum = load(field + i) + (load(second + i) - load(first + i)) * weight;
          store(hn::IfThenElse(isPlain, load(second + i), sum), field + i);
        });
      case Step::Op::kSlerp:
      case Step::Op::kRotate: return turn(step);
      default: return;
    }
  }

  [[nodiscard]] HWY_INLINE Floats weightFor(const Step& step, std::size_t lane) const {
    const Floats weight = load(weights_.lanes + lane);
    if (step.detail < Step::kDiscrete) return weight;
    return hn::IfThenElseZero(step.detail == Step::kDiscrete ? weight >= splat(0.5F) : weight > splat(0.5F),
                              splat(1.0F));
  }

  HWY_NOINLINE void turn(const Step& step) {
    float* fields[4];
    Column unused{};
    Lanes kept = 0;
    for (std::size_t k = 0; k < 4; ++k) {
      const std::size_t index = step.detail >> 8 * k & 0xFF;
      fields[k] = index != Step::kNoField ? values_[index].lanes : unused.lanes;
    }
    for (std::size_t i = 0; i < lanes_; i += kLanes) {
      const auto pointOf = [&](const float* const* parts) HWY_ATTR {
        return Point(load(parts[0] + i), load(parts[1] + i), load(parts[2] + i), load(parts[3] + i));
      };
      const Point first = pointOf(inputs_ + Step::kFirst);
      const Point second = pointOf(inputs_ + Step::kSecond);
      const Point result =
          step.op == Step::Op::kSlerp
              ? slerp(first, second, load(weights_.lanes + i))
              : addRotation(pointOf(fields), first, second, step.index != 0 ? load(weights_.lanes + i) : splat(1.0F));
      const Mask isLeft = hn::Or(isUntouched(first[0]), isUntouched(second[0]));
      for (std::size_t k = 0; k < 4; ++k) store(hn::IfThenElse(isLeft, load(fields[k] + i), result[k]), fields[k] + i);
      kept |= lanesWhere(FloatTag(), isLeft, i);
    }
    for (std::size_t k = 0; k < 4; ++k) {
      if (const std::size_t index = step.detail >> 8 * k & 0xFF; index != Step::kNoField)
        written_[index] |= all_ & ~kept;
    }
  }

  /// A cell is written where its sum has changed. With an additive output, that gets the offset and the field the base.
  HWY_INLINE void findChanges(std::size_t cell) {
    if (fields_[cell]->additiveOutput) writeOutput(cell);
    Lanes same = 0;
    forEachVector(lanes_, [&](std::size_t i) HWY_ATTR {
      same |= lanesWhere(FloatTag(), sameBits(load(values_[cell].lanes + i), load(stored_[cell].lanes + i)), i);
    });
    // As in Mixer::takeAsBase.
    if (fields_[cell]->isFinerThanFloat() && !fields_[cell]->additiveOutput) same &= ~taken_[cell];
    written_[cell] = all_ & ~same;
  }

  HWY_NOINLINE void writeOutput(std::size_t cell) {
    const std::size_t host = hostOf(*fields_[cell]);
    const HostField output{.offset = *fields_[cell]->additiveOutput};
    const Lanes alive = all_ & ~dead_[host];
    Column offsets;
    for (std::size_t i = 0; i < lanes_; i += kLanes) {
      store(load(values_[cell].lanes + i) - load(bases_[cell].lanes + i), offsets.lanes + i);
      store(load(bases_[cell].lanes + i), values_[cell].lanes + i);
    }
    components_[host].write(Store::of(output, 0), &offsets, [&](std::size_t) { return alive; });
    page_.written[host] = alive & used_;
  }

  HWY_INLINE void storeFields() {
    for (const Store& store : context_.arena[recipe_.stores]) {
      const std::size_t host = hostOf(*store.first);
      for (std::size_t k = 0; k < store.width; ++k) {
        Lanes& written = written_[store.columns[k]];
        page_.dead[host] |= written & dead_[host] & used_;
        page_.written[host] |= (written &= ~dead_[host]) & used_;
      }
      components_[host].write(store, values_, [&](std::size_t column) { return written_[column]; });
    }
  }

  HWY_INLINE void keep(std::size_t cell) {
    const HostField& field = *fields_[cell];
    float* const stored = values_[cell].lanes;
    // Read back, since the field may be an integer.
    if (field.type != FieldType::kFloat) components_[hostOf(field)].read(field, all_ & ~dead_[hostOf(field)], stored);
    const float* const bases = bases_[cell].lanes;
    const std::uint32_t* const cells = page_.operand(0);
    float* const first = firstCell(cell);
    forEachVector(lanes_, [&](std::size_t i) HWY_ATTR {
      float pairs[2 * kLanes];
      hn::StoreInterleaved2(load(bases + i), load(stored + i), FloatTag(), pairs);
      for (std::size_t k = 0; k < kLanes; ++k) std::memcpy(first + cells[i + k], pairs + 2 * k, 2 * sizeof(float));
    });
  }

  /// For `look`: each lane's base, and what was stored.
  float pairs_[2 * kPageLanes];
  Column values_[Recipe::kMaxFields];
  /// For the cells.
  Column bases_[Recipe::kMaxFields];
  Column stored_[Recipe::kMaxFields];
  Column loaded_[8];
  Column weights_;
  Components components_[Recipe::kMaxComponents];
  Lanes written_[Recipe::kMaxFields];
  /// For each cell, the lanes in which the host has written.
  Lanes taken_[Recipe::kMaxFields];
  Lanes dead_[Recipe::kMaxComponents];
  const float* inputs_[8] = {};

  const RecipeContext& context_;
  const Recipe& recipe_;
  Recipe::Page& page_;
  float* words_;
  std::span<const HostField* const> fields_;
  std::span<Component* const> hosts_;
  std::size_t lanes_;
  /// The lanes that have a stack, and those together with the rest of the last vector.
  Lanes used_;
  Lanes all_;
};

void runRecipe(const RecipeContext& context, const Recipe& recipe, Recipe::Page& page, std::size_t count) {
  RecipePage(context, recipe, page, count).run();
}

}  // namespace

RunRecipe targetRecipeKernel() { return runRecipe; }

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tween::detail {

HWY_EXPORT(targetRecipeKernel);

RunRecipe recipeKernel() { return HWY_DYNAMIC_DISPATCH(targetRecipeKernel)(); }

}  // namespace tween::detail
#endif
