#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <tuple>

#include "scene/action_reader.hpp"
#include "scene/builder.hpp"
#include "scene/line_reader.hpp"
#include "scene/lines.hpp"
#include "scene/scene.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "tween/diagnose.hpp"
#include "tween/text.hpp"

namespace tweenc {
namespace {

constexpr std::size_t kMaxErrors = 50;

/// A line, read as far as its verb.
struct Statement {
  LineReader reader;
  Verb verb = Verb::kSet;
  tween::SourceLocation location;
  tween::Time time;
  Word event;
  /// For a timed command: what is loaded when it runs.
  std::size_t version = 0;
  /// A timed command has one; an `on` line has one for each version that it makes sense in.
  std::map<std::size_t, Action> actions;
};

/// Lines may come in any order, so each pass reads one kind: loads, then times, then reloads, then what makes entities
/// and handles, then what uses them.
class SceneParser {
 public:
  SceneParser(std::string path, const ProgramLoader& loader) : path_(std::move(path)), loader_(loader) {}

  ParsedScene parse(std::string_view text) {
    const Lines lines = splitLines(text);
    if (lines.openComment) {
      const auto [line, offset] = *lines.openComment;
      const std::string shown = lines.texts[line].substr(0, offset) + "/*";
      errors_.push_back(tween::errorAt({path_, static_cast<std::uint32_t>(line + 1), shown}, offset, 2,
                                       "this comment is never closed", "end it with */"));
    }
    forEachLine(lines, true, [&](LineReader& reader) { readLoad(reader); });
    // Without its code, every other line of the scene would look wrong.
    if (!errors_.empty()) return result();
    if (versions_[0].empty()) versions_[0].push_back(&nothing_);

    forEachLine(lines, false, [&](LineReader& reader) { readStatement(reader); });
    std::ranges::stable_sort(timed_, {}, &Statement::time);
    followVersions();
    readActions(Verb::kSet, Verb::kPlay);
    readActions(Verb::kPause, Verb::kRestore);
    checkEvents();
    if (timed_.empty()) {
      warnings_.push_back(tween::errorAt({path_, 1, lines.texts[0]}, 0, 0, "nothing happens in this scene",
                                         "it needs a timed command, such as '0s play TIMELINE on ENTITY'"));
    }
    return result();
  }

 private:
  template <class Read>
  void attempt(const Read& read) {
    if (errors_.size() >= kMaxErrors) return;
    try {
      read();
    } catch (const LineError& error) {
      errors_.insert(errors_.end(), error.diagnostics.begin(), error.diagnostics.end());
    }
  }

  template <class Read>
  void forEachLine(const Lines& lines, bool loads, const Read& read) {
    for (std::size_t i = 0; i < lines.texts.size(); ++i) {
      LineReader reader({path_, static_cast<std::uint32_t>(i + 1), lines.texts[i]});
      if (reader.atEnd()) continue;
      const std::string_view first = reader.peek().text;
      if (loads == (first == "load" || first == "Load" || first == "LOAD")) attempt([&] { read(reader); });
    }
  }

  /// Null if the file has errors. Each file is compiled once.
  const Library* library(const Word& name, const LineReader& reader, bool needed) {
    std::string written(name.text);
    std::ranges::replace(written, '\\', '/');
    if (written.empty()) reader.fail(name, "the file's name is empty");
    std::string path = fromPath((toPath(path_).parent_path() / toPath(written)).lexically_normal());
    if (path == "-") path = "./-";
    const auto [entry, isNew] = libraries_.try_emplace(path);
    if (!isNew) return entry->second.get();

    files_.push_back(path);
    LoadedProgram loaded;
    try {
      loaded = loader_(path);
    } catch (const Failure& failure) {
      loaded.diagnostics.push_back(reader.diagnose(name, failure.what()));
    }
    files_.insert(files_.end(), loaded.imports.begin(), loaded.imports.end());
    std::ranges::move(loaded.diagnostics, back_inserter(needed && !loaded.program ? errors_ : remarks_));
    if (!loaded.program) return nullptr;
    builder_.declare(*loaded.program);
    entry->second = std::make_unique<Library>(*loaded.program);
    return entry->second.get();
  }

  void readLoad(LineReader& reader) {
    reader.keyword(std::array<std::string_view, 1>{"load"}, "'load'");
    const Word name = reader.quoted("the name of a file");
    reader.expectEnd();
    const Library* loaded = library(name, reader, true);
    if (loaded != nullptr && std::ranges::count(versions_[0], loaded) == 0) versions_[0].push_back(loaded);
  }

  void readStatement(LineReader& reader) {
    const Word first = reader.peek();
    if (std::ranges::count(kVerbs, first.text) > 0) {
      reader.fail(first, "this command has no time", "begin the line with a time such as '0s', or with 'on EVENT'");
    }
    Statement statement{reader};
    const bool isHandler = first.text == "on" || first.text == "On" || first.text == "ON";
    if (isHandler) {
      reader.keyword(std::array<std::string_view, 1>{"on"}, "'on'");
      statement.event = reader.name("the name of an event");
    } else {
      statement.time = readTime(reader);
    }
    const Word command = reader.rest();
    const Word verb = reader.peek();
    if (verb.text == "load") reader.fail(verb, "'load' takes no time", "to swap code while it plays, write 'reload'");
    statement.verb = static_cast<Verb>(reader.keyword(kVerbs, "a command"));
    if (isHandler && statement.verb >= Verb::kSave) {
      reader.fail(verb, quote(verb.text) + " cannot run inside an event's callback", "give it a time");
    }
    statement.location = reader.diagnose(command, {}).location;
    statement.reader = reader;
    (isHandler ? handlers_ : timed_).push_back(std::move(statement));
  }

  tween::Time readTime(LineReader& reader) const {
    const Word first = reader.peek();
    if (auto slip = tween::explainSlip(reader.line(), first.offset)) throw LineError({*std::move(slip)});
    try {
      return reader.nonNegativeTime(versions_[0].back()->values);
    } catch (const LineError&) {
      if (first.text.empty()) throw;
      reader.fail(first, "a line of a scene begins with a time, 'on' or 'load', not " + quote(first.text),
                  suggest(first.text, std::array<std::string_view, 2>{"on", "load"}));
    }
  }

  /// Callbacks cannot save, restore or reload, so what is loaded at each time is known beforehand.
  void followVersions() {
    std::size_t current = 0;
    std::optional<std::size_t> saved;
    for (Statement& statement : timed_) {
      statement.version = current;
      if (statement.verb == Verb::kSave) saved = current;
      if (statement.verb == Verb::kReload) attempt([&] { current = readReload(statement); });
      if (statement.verb != Verb::kRestore) continue;
      attempt([&] {
        if (!saved) throw LineError({{.location = statement.location, .message = "no 'save' comes before this"}});
        current = *saved;
      });
    }
  }

  /// Returns the version that is loaded afterwards.
  std::size_t readReload(Statement& statement) {
    LineReader& reader = statement.reader;
    const Word name = reader.quoted("the name of a file");
    reader.expectEnd();
    const Library* replacement = library(name, reader, false);
    if (replacement == nullptr) {
      if (warnings_.size() < kMaxErrors) {
        warnings_.push_back(reader.diagnose(name, "this file cannot be loaded, so the old code goes on running"));
      }
      return statement.version;
    }
    Libraries next = versions_[statement.version];
    const std::size_t replaced = likeliestReplaced(next, *replacement);
    next[replaced] = replacement;
    const auto version = static_cast<std::size_t>(std::ranges::find(versions_, next) - versions_.begin());
    if (version == versions_.size()) versions_.push_back(std::move(next));
    statement.actions.emplace(statement.version, action::Reload{version, replaced});
    return version;
  }

  /// The same file; else the one with which it shares the most timelines' names; else the last.
  static std::size_t likeliestReplaced(const Libraries& loaded, const Library& replacement) {
    std::size_t best = 0;
    std::ptrdiff_t mostShared = 0;
    for (std::size_t i = 0; i < loaded.size(); ++i) {
      if (loaded[i] == &replacement) return i;
      const auto inBoth = [&](std::string_view name) { return static_cast<bool>(loaded[i]->program.timeline(name)); };
      const auto shared = std::ranges::count_if(timelineNames(replacement.program), inBoth);
      if (shared >= mostShared) std::tie(best, mostShared) = std::pair(i, shared);
    }
    return best;
  }

  void readActions(Verb first, Verb last) {
    const auto wanted = [&](const Statement& statement) { return statement.verb >= first && statement.verb <= last; };
    for (Statement& statement : timed_) {
      if (wanted(statement)) attempt([&] { readAction(statement, statement.version); });
    }
    for (Statement& statement : handlers_) {
      if (wanted(statement)) attempt([&] { readHandler(statement); });
    }
  }

  void readAction(Statement& statement, std::size_t version) {
    LineReader reader = statement.reader;
    statement.actions.emplace(version, actions_.read(statement.verb, reader, versions_[version]));
  }

  /// An `on` line may speak of a timeline that a reload brings or takes away; it is wrong only if it never makes sense.
  void readHandler(Statement& statement) {
    for (std::size_t version = versions_.size(); version-- > 0;) {
      try {
        readAction(statement, version);
      } catch (const LineError&) {
        if (version == 0 && statement.actions.empty()) throw;
      }
    }
  }

  void checkEvents() {
    std::set<std::string_view> fired;
    for (const auto& [path, loaded] : libraries_) {
      if (!loaded) continue;
      for (const tween::Timeline& timeline : loaded->program.timelines()) {
        fired.insert(timeline.events().begin(), timeline.events().end());
      }
    }
    const std::vector<std::string_view> known(fired.begin(), fired.end());
    for (const Statement& statement : handlers_) {
      const std::string name(statement.event.text);
      if (fired.contains(name) || warnings_.size() >= kMaxErrors) continue;
      warnings_.push_back(statement.reader.diagnose(statement.event, "no timeline fires an event called " + quote(name),
                                                    suggest(name, known)));
    }
  }

  Scene build() {
    Scene scene;
    for (const Libraries& libraries : versions_) {
      Scene::Version& version = scene.versions.emplace_back();
      for (const Library* loaded : libraries) version.programs.push_back(loaded->program);
    }
    for (Statement& statement : timed_) {
      for (auto& [version, action] : statement.actions) {
        scene.commands.push_back({statement.time, {std::move(action), statement.location}});
      }
    }
    for (Statement& statement : handlers_) {
      for (auto& [version, action] : statement.actions) {
        scene.versions[version].handlers.push_back(
            {std::string(statement.event.text), {std::move(action), statement.location}});
      }
    }
    builder_.finish(scene);
    return scene;
  }

  ParsedScene result() {
    ParsedScene parsed{.diagnostics = std::move(remarks_), .files = std::move(files_)};
    const bool failed = !errors_.empty();
    if (!failed) parsed.scene = build();
    // Most warnings beside an error would follow from it.
    for (tween::Diagnostic& warning : warnings_) warning.severity = tween::Severity::kWarning;
    std::vector<tween::Diagnostic>& own = failed ? errors_ : warnings_;
    std::ranges::stable_sort(own, {}, [&](const tween::Diagnostic& diagnostic) {
      return diagnostic.location.file == path_ ? diagnostic.location.line : 0;
    });
    std::ranges::move(own, back_inserter(parsed.diagnostics));
    return parsed;
  }

  std::string path_;
  const ProgramLoader& loader_;
  const Library nothing_{tween::Program()};
  std::map<std::string, std::unique_ptr<Library>> libraries_;
  std::vector<Libraries> versions_{1};
  std::vector<std::string> files_;
  std::vector<Statement> timed_;
  std::vector<Statement> handlers_;
  std::vector<tween::Diagnostic> errors_;
  std::vector<tween::Diagnostic> warnings_;
  /// What the compiler says of files whose faults do not stop the scene.
  std::vector<tween::Diagnostic> remarks_;
  SceneBuilder builder_;
  ActionReader actions_{builder_, warnings_};
};

}  // namespace

LoadedProgram loadProgramFile(const std::string& path) { return loadProgram(path, readFile(path)); }

bool isScene(std::string_view path, std::string_view bytes) {
  if (hasExtension(path, ".scene")) return true;
  if (hasExtension(path, ".tween") || isBytecode(path, bytes)) return false;
  const auto text = tween::decodeText(bytes);
  if (!text) return false;
  for (const std::string& line : splitLines(*text).texts) {
    const LineReader reader({path, 1, line});
    if (!reader.atEnd()) return reader.peek().text == "load";
  }
  return false;
}

ParsedScene parseScene(std::string_view bytes, const std::string& path, const ProgramLoader& loader) {
  const auto text = tween::decodeText(bytes);
  if (!text) {
    const std::string message = std::string("cannot read this file: ") + text.error().message();
    return {.diagnostics = {tween::errorAt({displayName(path), 1, {}}, 0, 0, message)}};
  }
  return SceneParser(displayName(path), loader).parse(*text);
}

}  // namespace tweenc
