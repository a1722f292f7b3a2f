#include "persist/checkpoint.hpp"

#include "persist/survivors.hpp"

namespace tween::detail {

void CheckpointState::save(Runtime& runtime) {
  Core& core = runtime.core;
  assert(runtime.mixer.isBetweenSteps());
  identity_ = runtime.identity;
  now_ = core.now;
  clocks_.assign(core.clocks.states().begin(), core.clocks.states().end());
  played_.clear();
  core.links.forEach([&](Link& link) {
    if (link.playbacks > 0) played_.push_back({link.program->program, link.variant, &link, link.playbacks});
  });
  // Each table has its own place here, so that what is saved there next time is about as large.
  tableCount_ = core.tables.all().size();
  tables_.resize(std::max(tables_.size(), tableCount_));
  for (std::size_t i = 0; i < tableCount_; ++i) {
    Table& table = *core.tables.all()[i];
    tables_[i].table = table.count > 0 ? &table : nullptr;
    table.save(tables_[i].state);
  }
  playbacks_ = core.playbacks.state();
  eases_ = core.eases.state();
  arena_ = core.arena;
  stacks_ = runtime.mixer.stacks().state();
  fades_ = runtime.mixer.fades().state();
  recipes_ = runtime.combiner.recipes().state();
  combiner_ = runtime.combiner.state();
  skips_.assign(runtime.skips.begin(), runtime.skips.end());
  announced_ = runtime.dispatcher.announced();
  variables_ = runtime.variables.state();
  core.hooks.save(hooks_);

  // As after a snapshot, new playbacks take the free records in rising order.
  while (!playbacks_.records.empty() && playbacks_.records.back().isFree()) playbacks_.records.pop_back();
  playbacks_.free = kNoPlayback;
  playbacks_.unlisted = 0;
}

Result<> CheckpointState::restore(Runtime& runtime) const {
  if (identity_ != runtime.identity)
    return Error(ErrorCode::kInvalidArgument, "the checkpoint was saved by another Vm");
  for (const Played& it : played_) {
    if (Result<> bound = runtime.core.links.check(*it.link); !bound) return bound;
  }
  takeHooks(runtime.core);
  install(runtime);
  putHooksBack(runtime, &hooks_);
  return {};
}

void CheckpointState::install(Runtime& runtime) const {
  Core& core = runtime.core;
  core.now = now_;
  core.clocks.restore(clocks_, now_);
  core.links.forEach([](Link& link) { link.playbacks = 0; });
  for (const Played& it : played_) it.link->playbacks = it.playbacks;
  // Tables keep their order, and those that had playbacks are still there, since their programs are.
  const Table::State empty;
  std::size_t next = 0;
  for (const auto& table : core.tables.all()) {
    while (next < tableCount_ && tables_[next].table == nullptr) ++next;
    table->restore(next < tableCount_ && tables_[next].table == table.get() ? tables_[next++].state : empty);
  }
  core.playbacks.state() = playbacks_;
  core.eases.restore(eases_);
  core.arena = arena_;
  runtime.mixer.stacks().state() = stacks_;
  runtime.mixer.fades().state() = fades_;
  runtime.mixer.forgetSearches();
  runtime.combiner.recipes().state() = recipes_;
  runtime.combiner.state() = combiner_;
  runtime.skips.clear();
  runtime.skips.insert(skips_.begin(), skips_.end());
  runtime.dispatcher.announced() = announced_;
  runtime.variables.state() = variables_;
}

}  // namespace tween::detail
