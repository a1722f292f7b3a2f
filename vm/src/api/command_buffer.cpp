#include "tween/command_buffer.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "format/sort.hpp"

namespace tween::detail {

enum class Verb : std::uint8_t { kPlay, kPause, kResume, kCancel, kPauseAll, kResumeAll, kCancelAll };

struct Command {
  Verb verb = Verb::kPlay;
  Entity entity = 0;
  Handle handle{};
  Timeline timeline{};
  PlayOptions options{};
  std::size_t firstArgument = 0;
  std::size_t argumentCount = 0;
  std::uint64_t key = 0;
  Result<Handle> result{Handle{}};
};

/// A command's place in the order of application.
struct Turn {
  std::uint64_t key = 0;
  Entity entity = 0;
  std::size_t buffer = 0;
  std::size_t command = 0;

  friend auto operator<=>(const Turn&, const Turn&) = default;
};

}  // namespace tween::detail

namespace tween {
namespace {

using detail::Command;
using detail::Turn;
using detail::Verb;

Result<Handle> carryOut(Vm& vm, const Command& command, std::span<const Argument> arguments) {
  Result<> done;
  switch (command.verb) {
    case Verb::kPlay:
      return vm.play(command.timeline, command.entity, arguments.subspan(command.firstArgument, command.argumentCount),
                     command.options);
    case Verb::kPause: done = vm.pause(command.handle); break;
    case Verb::kResume: done = vm.resume(command.handle); break;
    case Verb::kCancel: done = vm.cancel(command.handle); break;
    case Verb::kPauseAll: vm.pauseAll(command.entity); break;
    case Verb::kResumeAll: vm.resumeAll(command.entity); break;
    case Verb::kCancelAll: vm.cancelAll(command.entity); break;
  }
  return done ? Result<Handle>(command.handle) : done.error();
}

}  // namespace

/// On cache lines of its own, so that threads which fill neighbouring buffers do not contend.
struct alignas(64) CommandBuffer::Commands {
  std::vector<Command> list;
  std::vector<Argument> arguments;
  std::vector<Turn> turns;
  std::uint64_t key = 0;
  bool isApplied = false;

  Command& add(Command command) {
    if (std::exchange(isApplied, false)) {
      list.clear();
      arguments.clear();
    }
    command.key = key;
    return list.emplace_back(std::move(command));
  }
  std::size_t number(Command command) {
    add(std::move(command));
    return list.size() - 1;
  }
};

CommandBuffer::CommandBuffer() : commands_(std::make_unique<Commands>()) {}
CommandBuffer::CommandBuffer(CommandBuffer&& other) noexcept = default;
CommandBuffer& CommandBuffer::operator=(CommandBuffer&& other) noexcept = default;
CommandBuffer::~CommandBuffer() = default;

void CommandBuffer::setKey(std::uint64_t key) { commands_->key = key; }

std::size_t CommandBuffer::play(const Timeline& timeline, Entity entity, const PlayOptions& options) {
  return play(timeline, entity, std::span<const Argument>(), options);
}

std::size_t CommandBuffer::play(const Timeline& timeline, Entity entity, std::span<const Argument> arguments,
                                const PlayOptions& options) {
  Command& command = commands_->add({.entity = entity, .timeline = timeline, .options = options});
  command.firstArgument = commands_->arguments.size();
  command.argumentCount = arguments.size();
  const std::span<const ParameterInfo> parameters = timeline.parameters();
  for (const Argument& argument : arguments) {
    // The timeline's copy of the name lasts as long as the command does.
    const auto known = std::find_if(parameters.begin(), parameters.end(),
                                    [&](const ParameterInfo& it) { return it.name == argument.name; });
    commands_->arguments.emplace_back(known != parameters.end() ? known->name : std::string_view(), argument.value);
    if (timeline && known == parameters.end() && !argument.name.empty()) {
      command.result = Error(ErrorCode::kNotFound, "'" + std::string(timeline.name()) + "' has no parameter called '" +
                                                       std::string(argument.name) + "'");
    }
  }
  return commands_->list.size() - 1;
}

std::size_t CommandBuffer::pause(Handle handle) { return commands_->number({.verb = Verb::kPause, .handle = handle}); }
std::size_t CommandBuffer::resume(Handle handle) {
  return commands_->number({.verb = Verb::kResume, .handle = handle});
}
std::size_t CommandBuffer::cancel(Handle handle) {
  return commands_->number({.verb = Verb::kCancel, .handle = handle});
}
std::size_t CommandBuffer::pauseAll(Entity entity) { return commands_->number({Verb::kPauseAll, entity}); }
std::size_t CommandBuffer::resumeAll(Entity entity) { return commands_->number({Verb::kResumeAll, entity}); }
std::size_t CommandBuffer::cancelAll(Entity entity) { return commands_->number({Verb::kCancelAll, entity}); }

Result<Handle> CommandBuffer::result(std::size_t command) const {
  if (commands_->isApplied && command < commands_->list.size()) return commands_->list[command].result;
  return Error(ErrorCode::kNotFound, "no command of that number has been applied");
}

std::size_t applyCommands(Vm& vm, std::span<CommandBuffer> buffers) {
  if (buffers.empty()) return 0;
  std::vector<Turn>& turns = buffers[0].commands_->turns;
  turns.clear();
  for (std::size_t buffer = 0; buffer < buffers.size(); ++buffer) {
    CommandBuffer::Commands& commands = *buffers[buffer].commands_;
    if (std::exchange(commands.isApplied, true)) continue;
    for (std::size_t i = 0; i < commands.list.size(); ++i) {
      const Command& command = commands.list[i];
      const Result<PlaybackInfo> info = vm.info(command.handle);
      turns.push_back({command.key, info ? info->entity : command.entity, buffer, i});
    }
  }
  format::sort(turns);

  std::size_t failed = 0;
  for (const Turn& turn : turns) {
    CommandBuffer::Commands& commands = *buffers[turn.buffer].commands_;
    Command& command = commands.list[turn.command];
    if (command.result) command.result = carryOut(vm, command, commands.arguments);
    failed += command.result ? 0U : 1U;
  }
  return failed;
}

}  // namespace tween
