#include "mix/combiner.hpp"

#include "mix/overlays.hpp"

namespace tween::detail {
namespace {

using Op = Step::Op;

constexpr std::uint32_t detailFor(std::size_t column) { return static_cast<std::uint32_t>(column * kPageLanes); }

}  // namespace

Combiner::Use& Combiner::useOf(const HostField& field) {
  Use& use = uses_[field.id];
  if (use.build != build_) use = {build_};
  return use;
}

std::uint8_t Combiner::columnOf(const HostField& field) {
  Use& use = useOf(field);
  if (use.column != Step::kNoField) return use.column;
  needsMixer_ |= form_.fields.size() == Recipe::kMaxFields;
  if (needsMixer_) return 0;
  form_.fields.push_back(&field);
  return use.column = static_cast<std::uint8_t>(form_.fields.size() - 1);
}

std::uint16_t Combiner::addOperand(std::uint32_t word) {
  needsMixer_ |= form_.operands.size() == 0xFFFF;
  form_.operands.push_back(word);
  return static_cast<std::uint16_t>(form_.operands.size() - 1);
}

std::uint16_t Combiner::addOutputs(const Playback& playback) {
  assert(playback.page.outputs != format::kNone);
  needsMixer_ |= playback.table.shape().isScalar;
  return addOperand(playback.page.outputs + static_cast<std::uint32_t>(playback.lane));
}

void Combiner::addConstant(std::size_t input, float value) {
  form_.steps.push_back(
      {Op::kConstant, static_cast<std::uint8_t>(input), addOperand(std::bit_cast<std::uint32_t>(value))});
}

void Combiner::addBase(const Stack& stack, const Layer& layer) {
  const Playback playback = core_.playbacks[layer.id];
  isUnreserved_ |= playback.link.isBeyondReserve(mixer_.stacks().state().stacks.count());
  if (layer.kind() == Layer::Kind::kFade) return addFade(stack, playback);
  // One with several entities may be contested on another of them.
  bool isContested = !stack.claims.empty() || (playback.roles() > 1 && playback.isIn(kContested));
  const bool isActive = playback.isIn(kActive);
  const std::uint16_t outputs = isActive ? addOutputs(playback) : 0;
  forEachTrack(playback, layer, stack.entity, [&](std::size_t, const LinkedTrack& track) {
    for (std::size_t i = 0; i < track.run.width; ++i) {
      isContested |= useOf(*track.run.fields[i]).writers > 1;
      if (isActive && !mixer_.stacks().isMuted(stack, layer.serial, *track.run.fields[i]))
        form_.steps.push_back({Op::kOverride, columnOf(*track.run.fields[i]), outputs, detailFor(track.column + i)});
    }
  });
  playback.putIn(kContested, isContested);
  // Which of one playback's own writes stands depends on whether they are its last, which an output does not say.
  needsMixer_ |= isContested && layer.role == Layer::kSeveralRoles;
  form_.isStill &= !isActive;
}

/// As Fades::blend. A side that the sweep does not evaluate stands still, so its values are constants.
void Combiner::addFade(const Stack& stack, const Playback& owner) {
  Fades& fades = mixer_.fades();
  const Fade& fade = fades.of(owner);
  if (fade.isPaused) return;
  form_.isStill = false;
  form_.steps.push_back({Op::kWeight, 0, addOperand(fades.indexOf(owner))});
  struct Side {
    std::uint16_t outputs = 0;
    std::span<const float> pose;
  };
  const auto sideOf = [&](PlaybackId id) -> Side {
    if (id == kNoPlayback || !core_.playbacks[id].isBlended()) return {};
    const Playback side = core_.playbacks[id];
    return side.isIn(kActive) ? Side{addOutputs(side), {}} : Side{0, fades.poseOf(side)};
  };
  const auto load = [&](std::size_t input, const Side& side, std::size_t column) {
    if (!side.pose.empty()) return addConstant(input, side.pose[column]);
    form_.steps.push_back({Op::kOutput, static_cast<std::uint8_t>(input), side.outputs, detailFor(column)});
  };
  const Side incoming = sideOf(fade.owner);
  const Side outgoing = sideOf(fade.outgoing);

  const std::span<const FadeField> fields = core_.arena[fade.fields];
  for (std::size_t first = 0; first < fields.size(); first += fields[first].width()) {
    if (fields[first].entity != stack.entity) continue;
    std::uint32_t columns = 0;
    for (std::size_t i = 0; i < fields[first].width(); ++i) {
      const FadeField& it = fields[first + i];
      const bool comesIn = it.comesIn(owner);
      it.outgoing != format::kNone
          ? load(Step::kFirst + i, outgoing, it.outgoing)
          : addConstant(Step::kFirst + i, !it.isFrozen && comesIn ? owner.registers()[it.read] : it.from);
      comesIn ? load(Step::kSecond + i, incoming, it.incoming) : addConstant(Step::kSecond + i, it.restFor(owner));
      const bool isShown = it.field->isBound && (comesIn || it.goesOut()) &&
                           !mixer_.stacks().isMuted(stack, owner.record.serial, *it.field);
      columns |= std::uint32_t{isShown ? columnOf(*it.field) : Step::kNoField} << 8 * i;
    }
    if (fields[first].kind == FadeField::Kind::kQuat) {
      form_.steps.push_back({.op = Op::kSlerp, .detail = columns});
    } else if (columns != Step::kNoField) {
      constexpr std::array kMixes{Step::kPlain, Step::kAngle, Step::kPlain, Step::kDiscrete};
      form_.steps.push_back(
          {Op::kFade, static_cast<std::uint8_t>(columns), 0, kMixes[static_cast<std::size_t>(fields[first].kind)]});
    }
  }
}

/// As Mixer::show.
void Combiner::addOffset(const Stack& stack, const Layer& layer) {
  const Playback playback = core_.playbacks[layer.id];
  isUnreserved_ |= playback.link.isBeyondReserve(mixer_.stacks().state().stacks.count());
  if (!playback.has(kLayered)) return;
  const std::uint8_t isWeighted = playback.has(kInFade) ? 1 : 0;
  if (isWeighted != 0) form_.steps.push_back({Op::kWeight, 0, addOperand(mixer_.fades().indexOf(playback)), 1});
  form_.isStill &= playback.has(kPaused) || !(playback.has(kInFade) || playback.isIn(kActive));
  const std::uint16_t outputs = addOutputs(playback);
  forEachTrack(playback, layer, stack.entity, [&](std::size_t touch, const LinkedTrack& track) {
    if (!playback.hasRead(touch)) return;
    const bool isQuat = track.kind == format::TrackKind::kQuat;
    const Step::Mix discrete = playback.isFadingOut() ? Step::kDiscreteLeaving : Step::kDiscrete;
    const Step::Mix mix = isWeighted == 0                              ? Step::kWhole
                          : track.kind == format::TrackKind::kDiscrete ? discrete
                                                                       : Step::kPlain;
    std::uint32_t columns = 0;
    for (std::size_t i = 0; i < track.run.width; ++i) {
      const std::size_t part = isQuat ? i : 0;
      const std::uint8_t column = columnOf(*track.run.fields[i]);
      addConstant(Step::kFirst + part, playback.registers()[track.reads[i]]);
      form_.steps.push_back(
          {Op::kOutput, static_cast<std::uint8_t>(Step::kSecond + part), outputs, detailFor(track.column + i)});
      if (!isQuat) form_.steps.push_back({Op::kAdd, column, 0, mix});
      columns |= std::uint32_t{column} << 8 * i;
    }
    if (isQuat) form_.steps.push_back({Op::kRotate, isWeighted, 0, columns});
  });
}

/// The Sink of OverlayWalk that writes steps.
class Combiner::OverlaySteps {
 public:
  explicit OverlaySteps(Combiner& combiner) : it_(combiner), steps_(combiner.form_.steps) {}

  void keep(Bank bank) { steps_.push_back({Op::kKeep, bank}); }
  void swap() { steps_.push_back({Op::kSwap}); }

  void apply(const Playback& playback, std::uint32_t role) {
    const std::vector<std::uint32_t>& places = playback.link.roles[role].overlays;
    const Record& record = playback.record;
    it_.isUnreserved_ |= playback.link.isBeyondReserve(it_.mixer_.stacks().state().stacks.count());
    it_.needsMixer_ |=
        playback.table.shape().isScalar || playback.timeline().workingFloats() > Recipe::kMaxOverlayFloats;
    it_.form_.isStill &= !playback.isIn(kActive);
    if (it_.needsMixer_) return;
    steps_.push_back({Op::kApply, 0, it_.addOperand(playback.id), static_cast<std::uint32_t>(places.size())});
    // A plan knows nothing of priming, nor of a playhead that stands within an instant.
    const bool goesAlone = playback.has(kHasPrimed) || !playback.playhead().substep.isWhole();
    it_.addOperand(goesAlone ? format::kNone : 2 * record.home + (playback.has(kPingPong) ? 1 : 0));
    it_.addOperand(record.place);
    it_.addOperand(std::bit_cast<std::uint32_t>(static_cast<float>(std::min<std::int64_t>(record.cycles, 1 << 24))));
    for (const std::uint32_t place : places)
      steps_.push_back({Op::kTrack, 0, static_cast<std::uint16_t>(place), columnsOf(playback.link.overlay(place).run)});
  }

  void pin(const FrozenOverlay& frozen) {
    for (std::size_t i = 0; i < frozen.run.width; ++i) {
      steps_.push_back({Op::kPin, it_.columnOf(*frozen.run.fields[i]),
                        it_.addOperand(std::bit_cast<std::uint32_t>(frozen.values[i]))});
    }
  }

  void weigh(const Playback& playback) {
    it_.form_.isStill &= !it_.core_.isWeightMoving(playback);
    steps_.push_back({Op::kWeigh, 0, it_.addOperand(playback.id)});
  }

  void weighFade(const Playback& playback) {
    it_.form_.isStill &= it_.mixer_.fades().of(playback).isPaused;
    steps_.push_back({Op::kWeighFade, 0, it_.addOperand(it_.mixer_.fades().indexOf(playback))});
  }

  void mix(Bank bank, const FieldRun& run, format::TrackKind kind) {
    steps_.push_back({Op::kMix, bank, static_cast<std::uint16_t>(kind), columnsOf(run)});
  }

 private:
  std::uint32_t columnsOf(const FieldRun& run) {
    std::uint32_t columns = 0;
    for (std::size_t i = 0; i < 4; ++i)
      columns |= std::uint32_t{i < run.width ? it_.columnOf(*run.fields[i]) : Step::kNoField} << 8 * i;
    return columns;
  }

  Combiner& it_;
  std::vector<Step>& steps_;
};

void Combiner::addOverlays(const Stack& stack) {
  needsMixer_ |= !stack.digits.empty() || stack.cells.size > Recipe::kMaxCoveredCells;
  OverlaySteps steps(*this);
  const OverlayWalk walk(core_, mixer_.stacks(), mixer_.fades(), stack, steps);
  forEachLayer(stack.overlays, [&](const Layer& layer) { walk.walk(layer); });
}

bool Combiner::countWriters(const Stack& stack) {
  bool isShared = false;
  forEachLayer(stack.bases, [&](const Layer& layer) {
    const Playback playback = core_.playbacks[layer.id];
    if (layer.kind() == Layer::Kind::kFade) {
      isShared = true;
      for (const FadeField& it : core_.arena[mixer_.fades().of(playback).fields])
        useOf(*it.field).writers += it.entity == stack.entity ? 1 : 0;
      return;
    }
    forEachTrack(playback, layer, stack.entity, [&](std::size_t, const LinkedTrack& track) {
      for (std::size_t i = 0; i < track.run.width; ++i) isShared |= ++useOf(*track.run.fields[i]).writers > 1;
    });
  });
  return isShared;
}

bool Combiner::suitsRecipe() {
  std::array<const Component*, Recipe::kMaxComponents> components{};
  for (const HostField* field : form_.fields) {
    const auto known = std::find_if(components.begin(), components.end(),
                                    [&](auto* it) { return it == nullptr || it == field->component; });
    if (known == components.end() || !field->isBound || !field->component->hasAddresses()) return false;
    *known = field->component;
    form_.isStill &= !field->additiveOutput;  // The host may clear that, and rely on the next tick to fill it.
  }
  return !needsMixer_;
}

void Combiner::dissolve(StackId id) {
  const Stack& stack = mixer_.stacks()[id];
  forEachLayer(stack.bases, [&](const Layer& layer) {
    const Playback playback = core_.playbacks[layer.id];
    const bool isOneRole = layer.role != Layer::kSeveralRoles;
    for (std::uint32_t role = isOneRole ? layer.role : 0; role < (isOneRole ? layer.role + 1U : playback.roles());
         ++role) {
      if (playback.entity(role) != stack.entity) continue;
      playback.setStacked(role, false);
      core_.playbacks.bringToFront(playback, role);
    }
    if (playback.roles() == 1) playback.putIn(kContested, false);
  });
  recipes_.remove(id);
  mixer_.stacks().remove(id);
}

void Combiner::leaveToMixer(StackId id) {
  recipes_.remove(id);
  scalar_.push_back(id);
  const auto leave = [&](PlaybackId side) {
    if (side != kNoPlayback && core_.playbacks[side].isIn(kActive)) core_.playbacks[side].putIn(kLeftOver);
  };
  for (const Layers* layers :
       {&mixer_.stacks()[id].bases, &mixer_.stacks()[id].offsets, &mixer_.stacks()[id].overlays}) {
    forEachLayer(*layers, [&](const Layer& layer) {
      leave(layer.id);
      if (layer.kind() == Layer::Kind::kFade) leave(mixer_.fades().of(core_.playbacks[layer.id]).outgoing);
    });
  }
}

bool Combiner::judgeFades(const Stack& stack) {
  bool isLeftToOne = false;
  forEachLayer(stack.bases, [&](const Layer& layer) {
    if (layer.kind() != Layer::Kind::kFade) return;
    const Playback owner = core_.playbacks[layer.id];
    Fade& fade = mixer_.fades().of(owner);
    if (std::exchange(fade.judgedIn, pass_) != pass_) {
      const bool goesByPose = mixer_.isAloneOnPoses(fade) && mixer_.canWritePose(fade);
      if (goesByPose != owner.isIn(kPoseFading)) mixer_.invalidate(owner);
      owner.putIn(kPoseFading, goesByPose);
      if (fade.outgoing != kNoPlayback) core_.playbacks[fade.outgoing].putIn(kPoseFading, goesByPose);
    }
    isLeftToOne |= owner.isIn(kPoseFading);
  });
  return isLeftToOne;
}

bool Combiner::build(StackId id) {
  Stack& stack = mixer_.stacks()[id];
  if (stack.isUnshown) mixer_.show(id);
  core_.arena.eraseIf(stack.claims,
                      [&](const Claim& it) { return it.moment <= state_.sweptAt && it.moment != core_.now; });
  const bool awaitsLayers = mixer_.tidyMutes(stack);
  if (judgeFades(stack)) {
    recipes_.remove(id);
    return awaitsLayers;
  }
  ++build_;
  const bool forcesMixer = core_.tables.scheduler() == Scheduler::kMixer && stack.layerCount() > 0;
  if (!countWriters(stack) && stack.layerCount() == stack.bases.count && stack.claims.empty() && stack.mutes.empty() &&
      !forcesMixer) {
    dissolve(id);
    return false;
  }

  // A recipe knows nothing of claims, so it cannot serve a stack in which one bears on the writes for the present.
  const std::span<const Claim> claims = core_.arena[stack.claims];
  needsMixer_ = forcesMixer || stack.layerCount() > Recipe::kMaxLayers ||
                std::any_of(claims.begin(), claims.end(), [&](const Claim& it) { return it.moment == core_.now; });
  if (!needsMixer_) {
    form_.steps.clear();
    form_.fields.clear();
    form_.cells = stack.cells.size;
    form_.isStill = true;
    isUnreserved_ = false;
    form_.operands.assign(1, stack.cells.block);
    for (const Cell& cell : core_.arena[stack.cells]) columnOf(core_.host.field(cell.field));
    forEachLayer(stack.bases, [&](const Layer& layer) { addBase(stack, layer); });
    form_.steps.push_back({Op::kKeepBases});
    forEachLayer(stack.offsets, [&](const Layer& layer) { addOffset(stack, layer); });
    if (stack.overlays.count > 0 || !stack.digits.empty()) addOverlays(stack);
  }
  // Within the room that was reserved, a tick would rather be slow than allocate.
  if (needsMixer_ || !suitsRecipe() || (!form_.fields.empty() && !recipes_.assign(id, form_, isUnreserved_))) {
    leaveToMixer(id);
    return true;
  }
  if (form_.fields.empty()) recipes_.remove(id);
  // A still recipe writes only after the host has. Mixer::refresh may have changed an offset that is yet to be shown.
  if (form_.isStill && !stack.cells.empty()) mixer_.show(id);
  return !stack.claims.empty() || awaitsLayers;
}

void Combiner::prepare() {
  Stacks& stacks = mixer_.stacks();
  if (std::exchange(state_.version, core_.host.version()) != core_.host.version()) {
    stacks.forEach([&](StackId id) {
      recipes_.remove(id);
      stacks.markDirty(id);
    });
  }
  scalar_.clear();
  std::vector<StackId>& dirty = stacks.state().dirty;
  if (dirty.empty()) return;
  uses_.resize(core_.host.fieldCount());
  ++pass_;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < dirty.size(); ++i) {  // NOLINT(modernize-loop-convert): finding a death can add to it.
    const StackId id = dirty[i];
    const bool staysDirty = build(id);
    stacks[id].isDirty = staysDirty;
    if (staysDirty) dirty[kept++] = id;
  }
  dirty.resize(kept);
}

void Combiner::report(const Recipe& recipe) {
  for (std::size_t index = 0; index < recipe.pages.size; ++index) {
    const Recipe::Page& page = recipes_.page(recipe, index);
    for (std::size_t i = 0; i < recipe.components.size; ++i) {
      Component* const component = core_.arena[recipe.components][i];
      forEachLane(component->listsChanges() ? page.written[i] : 0,
                  [&](std::size_t lane) { component->noteChange(page.entities[lane]); });
      forEachLane(page.dead[i], [&](std::size_t lane) {
        const Stack& stack = mixer_.stacks()[page.stacks[lane]];
        for (const Layers* layers : {&stack.bases, &stack.offsets}) {
          // From the end, since a fade that is told of the death leaves the list.
          for (std::size_t end = layers->list.size; (end = std::min<std::size_t>(end, layers->list.size)) > 0; --end) {
            const Layer layer = core_.arena[layers->list][end - 1];
            if (layer.kind() != Layer::Kind::kVacant) mixer_.noteGone(layer, stack.entity, component);
          }
        }
        mixer_.show(page.stacks[lane]);
      });
    }
  }
}

void Combiner::runPoseFades() {
  Slab<Fade>& fades = mixer_.fades().state().fades;
  constexpr std::size_t kPagesForAFade = 4;
  jobs_.run(
      1,
      [&](std::size_t) {
        return Jobs::Group{poseFades_.size(), true, kPagesForAFade};
      },
      [&](std::size_t, std::size_t first, std::size_t count) {
        for (PoseFade& it : std::span(poseFades_).subspan(first, count)) {
          const Fade& fade = fades[it.index];
          it.isWritten = mixer_.canWritePose(fade) && mixer_.writePose(fade, weights_[2 * std::size_t{it.index}]);
        }
      });
  for (const PoseFade& it : poseFades_) {
    Fade& fade = fades[it.index];
    if (it.isWritten) {
      mixer_.notePose(fade);
    } else {
      fade.blendedAt = kNever;
      mixer_.settle(core_.playbacks[fade.owner]);
    }
  }
  poseFades_.clear();
}

void Combiner::run() {
  Slab<Fade>& fades = mixer_.fades().state().fades;
  weights_.resize(2 * std::size_t{fades.end()});
  for (std::size_t i = 0; fades.count() > 0 && i < fades.end(); ++i) {
    Fade& fade = fades[i];
    if (fade.owner == kNoPlayback) continue;
    weights_[2 * i] = mixer_.fades().progress(fade);
    weights_[2 * i + 1] = Fades::offsetWeight(fade, weights_[2 * i]);
    if (!fade.isPaused) fade.blendedAt = core_.now;
    if (fade.isOfPoses && core_.playbacks[fade.owner].isIn(kPoseFading))
      poseFades_.push_back({static_cast<std::uint32_t>(i)});
  }
  if (!poseFades_.empty()) runPoseFades();
  const PageContext pages{core_.kernels, core_.environment, core_.playbacks, core_.clocks.timesAt(core_.now)};
  const RecipeContext context{core_.arena, weights_.data(), pages, core_.tables, overlayKernel_};
  const auto groupAt = [&](std::size_t index) { return Jobs::Group{recipes_[index].pages.size}; };
  jobs_.run(recipes_.end(), groupAt, [&](std::size_t index, std::size_t first, std::size_t count) {
    const Recipe& recipe = recipes_[index];
    for (std::size_t i = first; i < first + count; ++i)
      kernel_(context, recipe, recipes_.page(recipe, i),
              std::min<std::size_t>(kPageLanes, recipe.count - i * kPageLanes));
  });
  for (std::size_t index = 0; index < recipes_.end(); ++index) report(recipes_[index]);
  for (const StackId id : scalar_) mixer_.tick(id);
}

void Combiner::reserve(Room& room, std::size_t layers, std::size_t fades, std::size_t fields) {
  room.make(weights_, 2 * fades);
  room.make(scalar_, layers);
  room.make(poseFades_, fades);
  room.make(uses_, core_.host.fieldCount());
  // No layer has more than a few steps of its own, and three for each field.
  const std::size_t steps = std::min(layers, Recipe::kMaxLayers) * (10 + 3 * fields) + 1;
  room.make(form_.steps, steps);
  room.make(form_.fields, Recipe::kMaxFields);
  room.make(form_.operands, steps + 2 * Recipe::kMaxLayers);
}

}  // namespace tween::detail
