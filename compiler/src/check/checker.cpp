#include "check/checker.hpp"

#include <algorithm>

#include "check/timeline_checker.hpp"

namespace tween::check {
namespace {

using syntax::quote;

/// Of a timeline with its runs written out. It is worked out from the sizes of those runs, so that a small file which
/// would expand without end is refused at once.
struct Size {
  std::uint64_t instructions = 0;
  std::uint64_t tweens = 0;
  std::uint64_t operations = 0;
  std::uint32_t depth = 0;
  bool isKnown = false;  // False in a cycle, and past a limit.
};

/// A path's length is measured part by part, and with a parameter in it none of that can be folded.
std::uint64_t operationsOfPath(const Stretch& stretch, std::size_t width) {
  constexpr std::uint64_t kPerPoint = 64;
  std::uint64_t operations = 0;
  for (const Point& point : stretch.points) {
    const bool varies = std::any_of(point.parts.begin(), point.parts.end(), [](Term part) { return part.isFormula; });
    operations += kPerPoint * (varies ? width : 1);
  }
  return operations;
}

/// Roughly the steps that flattening takes for the statement, apart from its instructions.
std::uint64_t operationsOf(const Statement& statement, const Model& model) {
  const auto ofEase = [&](EaseId ease) { return model.eases[ease].isClosed ? 0 : model.eases[ease].size; };
  std::uint64_t operations = 0;
  if (const auto* motion = std::get_if<Motion>(&statement.action)) {
    for (const Stretch& stretch : motion->stretches) {
      operations += ofEase(stretch.ease);
      if (stretch.route == Route::kThrough) {
        operations += operationsOfPath(stretch, model.properties[motion->property].fields.size()) *
                      (motion->facing != kNone ? 3 : 1);
      }
    }
  } else if (const auto* run = std::get_if<Run>(&statement.action)) {
    for (const Argument& argument : run->arguments)
      operations += argument.value.type == Type::kEase ? ofEase(argument.value.index) : 0;
  } else {
    operations = 1;
  }
  return operations;
}

std::uint64_t instructionsOf(const Statement& statement) {
  if (const auto* motion = std::get_if<Motion>(&statement.action))
    return motion->stretches.size() + (motion->facing != kNone ? 1 : 0);
  if (const auto* step = std::get_if<Step>(&statement.action)) return step->emit ? 1 : 0;
  return std::holds_alternative<Label>(statement.action) ? 0 : 1;
}

Size measure(const Timeline& timeline, const Model& model, std::span<const Size> sizes, syntax::Reporter& reporter) {
  Size size{.operations = timeline.formulas.count + timeline.signature.parameters.size(), .isKnown = true};
  for (const Statement& statement : timeline.statements) {
    size.instructions += instructionsOf(statement);
    size.operations += operationsOf(statement, model);
    if (std::holds_alternative<Motion>(statement.action)) size.tweens += instructionsOf(statement);
    if (const auto* run = std::get_if<Run>(&statement.action)) {
      const Size& inner = sizes[run->timeline];
      if (!inner.isKnown) return {};
      size.instructions += inner.instructions;
      size.tweens += inner.tweens;
      size.operations += inner.operations;
      size.depth = std::max(size.depth, inner.depth + 1);
    }
    if (size.depth > kMaxRunDepth) {
      reporter.error({statement.span, "runs nest deeper than the limit of " + std::to_string(kMaxRunDepth)});
      return {};
    }
    if (size.instructions > kMaxTimelineInstructions) {
      reporter.error(
          {statement.span,
           quote(timeline.signature.name) + " passes the limit of one million (1000000) instructions in a timeline",
           "each run is written out; one that repeats with 'times' counts only once"});
      return {};
    }
  }
  return size;
}

/// Hands on what a timeline's formulas are needed for, from its runs to their arguments and from results to inputs.
void noteUses(Timeline& timeline, Model& model) {
  Terms& terms = model.terms;
  for (const Statement& statement : timeline.statements) {
    const auto* run = std::get_if<Run>(&statement.action);
    if (run == nullptr) continue;
    const Timeline& callee = model.timelines[run->timeline];
    timeline.usesPlace = timeline.usesPlace || callee.usesPlace;
    timeline.draws = timeline.draws || callee.draws;
    for (const Argument& argument : run->arguments) {
      const Typed& symbol = callee.signature.parameters[argument.parameter].symbol;
      for (std::size_t i = 0; i < partsOf(symbol.type); ++i)
        terms.need(argument.value.parts[i], terms.formula(symbol.parts[i].index).use);
    }
  }
  for (std::uint32_t i = timeline.formulas.count; i-- > 0;) {
    const Formula& formula = terms.formula(timeline.formulas.first + i);
    for (const Term input : formula.inputs) terms.need(input, formula.use);
    timeline.usesPlace = timeline.usesPlace || formula.source > Formula::Source::kParameter;
    timeline.draws = timeline.draws || (formula.source == Formula::Source::kDraw && formula.use == Use::kFreely);
  }
}

std::vector<std::uint32_t> flatteningOrder(Model& model, syntax::Reporter& reporter) {
  std::vector<Dependent> items;
  items.reserve(model.timelines.size());
  for (const Timeline& timeline : model.timelines) {
    items.push_back({timeline.signature.name});
    for (const Statement& statement : timeline.statements) {
      if (const auto* run = std::get_if<Run>(&statement.action))
        items.back().dependencies.push_back({run->timeline, statement.span});
    }
  }

  std::vector<std::uint32_t> order;
  std::vector<Size> sizes(items.size());
  Size total;
  const std::vector<std::uint32_t> candidates = dependencyOrder(items, "the runs", reporter);
  const std::size_t errors = reporter.errorCount();
  for (const std::uint32_t i : candidates) {
    sizes[i] = measure(model.timelines[i], model, sizes, reporter);
    model.timelines[i].tweenCount = static_cast<std::uint32_t>(sizes[i].tweens);
    if (sizes[i].isKnown) order.push_back(i);
    total.instructions += sizes[i].instructions;
    total.operations += sizes[i].operations;
    if (total.instructions <= kMaxFileInstructions && total.operations <= kMaxFileOperations) continue;
    reporter.error({model.timelines[i].span,
                    total.instructions > kMaxFileInstructions
                        ? "with this timeline the file passes the limit of four million (4000000) instructions"
                        : "with this timeline " + std::string(kTooManyOperations)});
    break;
  }
  // What stays within the limits of a file that passes one is likely to be huge, and the refusal should be quick.
  if (reporter.errorCount() != errors) order.clear();
  model.opensTimes = total.instructions + total.operations <= kMaxOpenFile;
  for (const std::uint32_t i : order) noteUses(model.timelines[i], model);
  return order;
}

}  // namespace

Model check(const Files& files, const syntax::Sources& sources, syntax::Reporter& reporter) {
  Model model;
  for (const LoadedFile& file : files.files) model.module.files.push_back(file.name);
  const Context context{files, sources, reporter, model};
  Declarations declarations(context);

  NameTable names("timeline", files, reporter);
  std::vector<const syntax::Declaration*> bodies;
  for (const std::uint32_t file : files.order) {
    for (const syntax::Declaration& declaration : files.files[file].tree.declarations) {
      if (declaration.kind == syntax::DeclarationKind::kTimeline) bodies.push_back(&declaration);
    }
  }
  model.timelines.reserve(bodies.size());
  for (const syntax::Declaration* body : bodies) {
    names.declare(body->name);
    model.timelines.push_back(
        {checkSignature(*body, context, declarations), body->name.span, sources.lineNumber(body->name.span)});
    model.timelines.back().hasGaps = body->broken;
  }
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    model.timelines[i].isVisible = names.isVisible(i);
    TimelineChecker(context, declarations, names, model.timelines[i]).check(*bodies[i]);
  }
  if (!model.hasTooManyFormulas) model.order = flatteningOrder(model, reporter);
  return model;
}

}  // namespace tween::check
