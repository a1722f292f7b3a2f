#include "mix/recipe.hpp"

namespace tween::detail {
namespace {

std::uint64_t hashOf(const Recipe::Form& form) {
  std::uint64_t hash = 2 * form.cells + (form.isStill ? 1 : 0);
  for (const Step& step : form.steps) hash = (hash + std::bit_cast<std::uint64_t>(step)) * 0x9E3779B97F4A7C15;
  for (const HostField* field : form.fields) hash = (hash + field->id) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

/// For a page, and for its share of its recipe's lists.
std::size_t chargeFor(std::size_t operands) { return Arena::sizeFor(Recipes::pageBytes(operands)) * 5 / 4; }

}  // namespace

bool Recipes::hasForm(const Recipe& recipe, const Recipe::Form& form) const {
  return recipe.cells == form.cells && recipe.operands == form.operands.size() && recipe.isStill == form.isStill &&
         std::ranges::equal(arena_[recipe.steps], form.steps) && std::ranges::equal(arena_[recipe.fields], form.fields);
}

std::uint32_t Recipes::find(const Recipe::Form& form, std::uint64_t hash) {
  std::uint32_t found = format::kNone;
  walkRing(state_.byHash[hash], ringOf(), [&](std::uint32_t index) {
    if (state_.recipes[index].hash == hash && hasForm(state_.recipes[index], form)) found = index;
    return found == format::kNone;
  });
  return found;
}

std::uint32_t Recipes::add(const Recipe::Form& form, std::uint64_t hash) {
  Recipe recipe{.cells = form.cells,
                .operands = static_cast<std::uint32_t>(form.operands.size()),
                .isStill = form.isStill,
                .hash = hash};
  arena_.assign<Step>(recipe.steps, form.steps);
  arena_.assign<const HostField*>(recipe.fields, form.fields);
  std::array<Store, Recipe::kMaxFields> stores;
  for (std::size_t i = 0; i < form.fields.size(); ++i) stores[i] = Store::of(*form.fields[i], i);
  const auto joined = std::span(stores).first(joinStores(std::span(stores).first(form.fields.size())));
  arena_.assign<Store>(recipe.stores, joined);
  for (const Store& store : joined) {
    if (recipe.components.empty() || arena_[recipe.components].back() != store.first->component)
      arena_.insert(recipe.components, recipe.components.size, store.first->component);
  }

  const bool hasGrown = state_.byHash.growFor(state_.recipes.count() + 1);
  for (std::uint32_t index = 0; hasGrown && index < end(); ++index) {
    if (state_.recipes[index].count > 0) joinRing(state_.byHash[state_.recipes[index].hash], index, true, ringOf());
  }
  const std::uint32_t index = state_.recipes.add(recipe);
  joinRing(state_.byHash[hash], index, true, ringOf());
  return index;
}

bool Recipes::assign(StackId id, const Recipe::Form& form, bool mayGrow) {
  const std::vector<std::uint32_t>& operands = form.operands;
  Stack& stack = stacks_[id];
  if (stack.recipe == format::kNone || !hasForm(state_.recipes[stack.recipe], form)) {
    remove(id);
    const std::uint64_t hash = hashOf(form);
    const std::uint32_t known = find(form, hash);
    if (known == format::kNone || state_.recipes[known].count % kPageLanes == 0) {
      if (!mayGrow && state_.bytes + chargeFor(operands.size()) > reservedBytes_) return false;
      state_.bytes += chargeFor(operands.size());
    }
    stack.recipe = known != format::kNone ? known : add(form, hash);
    Recipe& recipe = state_.recipes[stack.recipe];
    stack.lane = recipe.count++;
    if (stack.lane % kPageLanes == 0)
      arena_.insert(recipe.pages, recipe.pages.size, arena_.take(pageBytes(recipe.operands)));
  }
  Recipe::Page& at = page(state_.recipes[stack.recipe], stack.lane / kPageLanes);
  const std::size_t lane = stack.lane % kPageLanes;
  at.entities[lane] = stack.entity;
  at.stacks[lane] = id;
  for (std::size_t i = 0; i < operands.size(); ++i) at.operand(i)[lane] = operands[i];
  return true;
}

void Recipes::remove(StackId id) {
  const std::uint32_t index = std::exchange(stacks_[id].recipe, format::kNone);
  if (index == format::kNone) return;
  Recipe& recipe = state_.recipes[index];
  const std::uint32_t last = --recipe.count;
  const std::uint32_t gap = stacks_[id].lane;
  Recipe::Page& from = page(recipe, last / kPageLanes);
  Recipe::Page& to = page(recipe, gap / kPageLanes);
  to.entities[gap % kPageLanes] = from.entities[last % kPageLanes];
  stacks_[to.stacks[gap % kPageLanes] = from.stacks[last % kPageLanes]].lane = gap;
  for (std::size_t i = 0; i < recipe.operands; ++i)
    to.operand(i)[gap % kPageLanes] = from.operand(i)[last % kPageLanes];
  if (last % kPageLanes != 0) return;
  arena_.giveBack(arena_[recipe.pages].back(), pageBytes(recipe.operands));
  state_.bytes -= chargeFor(recipe.operands);
  if (--recipe.pages.size > 0) return;

  arena_.release(recipe.steps);
  arena_.release(recipe.fields);
  arena_.release(recipe.components);
  arena_.release(recipe.stores);
  arena_.release(recipe.pages);
  leaveRing(state_.byHash[recipe.hash], index, ringOf());
  state_.recipes.remove(index);
}

void Recipes::reserve(Room& room, std::size_t bytes) {
  if (!room.isTrial()) reservedBytes_ = bytes;
  const std::size_t recipes = bytes / chargeFor(1);
  state_.recipes.reserve(room, recipes);
  state_.byHash.reserve(room, recipes);
}

}  // namespace tween::detail
