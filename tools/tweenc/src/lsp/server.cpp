#include "lsp/server.hpp"

#include <chrono>
#include <future>
#include <iostream>
#include <stdexcept>
#include <utility>

#include <nlohmann/json.hpp>

#include "lsp/transport.hpp"
#include "lsp/workspace.hpp"
#include "support/failure.hpp"
#include "support/log.hpp"
#include "tween/editor.hpp"

namespace tweenc::lsp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, line, character)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, uri, range)

namespace {

using nlohmann::json;
using tween::editor::Symbol;
using tween::editor::SymbolKind;

enum class Code : std::int16_t {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kServerNotInitialized = -32002,
};

struct Refusal : std::runtime_error {
  Refusal(Code why, const std::string& message) : std::runtime_error(message), code(why) {}
  Code code;
};

constexpr std::chrono::milliseconds kDiskInterval{500};

constexpr std::string_view kCapabilities = R"({
  "textDocumentSync": {"openClose": true, "change": 2, "save": true},
  "completionProvider": {"triggerCharacters": [".", "\"", "/"]},
  "hoverProvider": true,
  "definitionProvider": true,
  "documentSymbolProvider": true,
  "documentFormattingProvider": true,
  "codeActionProvider": {"codeActionKinds": ["quickfix"]}
})";

/// The protocol's numbers for a kind of symbol.
struct Icons {
  int completion;
  int outline;
};

Icons iconsOf(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::kImport: return {9, 2};
    case SymbolKind::kComponent:
    case SymbolKind::kType: return {22, 23};
    case SymbolKind::kField: return {5, 8};
    case SymbolKind::kProperty: return {10, 7};
    case SymbolKind::kConstant: return {21, 14};
    case SymbolKind::kEase: return {20, 22};
    case SymbolKind::kTimeline:
    case SymbolKind::kFunction: return {3, 12};
    case SymbolKind::kParameter:
    case SymbolKind::kChannel: return {6, 13};
    case SymbolKind::kEvent: return {23, 24};
    case SymbolKind::kKeyword: break;
  }
  return {14, 20};
}

/// Comments are the user's text, and must not become links, pictures or HTML.
std::string markdownOf(const Symbol& symbol) {
  std::string fence = "```";
  while (symbol.signature.find(fence) != std::string::npos) fence += fence;
  std::string text = fence + "tween\n" + symbol.signature + "\n" + fence + "\n";
  for (const char c : symbol.description) {
    if (std::string_view("\\`*_[]<>#&~|").find(c) != std::string_view::npos) text += '\\';
    text += c;
  }
  return text;
}

void send(json message) {
  message["jsonrpc"] = "2.0";
  writeMessage(message.dump(-1, ' ', false, json::error_handler_t::replace));
}

void sendError(const json& id, Code code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}});
}

class Server {
 public:
  int run(std::istream& input) {
    while (state_ != State::kExited) {
      // While the user types faster than files compile, only the latest text is worth checking.
      if (input.rdbuf()->in_avail() <= 0) publishDiagnostics();
      // Not every editor watches files, and none watches outside its workspace.
      auto next = std::async(std::launch::async, [&] { return readMessage(input); });
      while (next.wait_for(kDiskInterval) == std::future_status::timeout) publishDiagnostics();
      const auto body = next.get();
      if (!body) break;
      receive(*body);
    }
    return wasShutDown_ ? kSuccess : kBadInput;
  }

 private:
  enum class State : std::uint8_t { kNew, kServing, kExited };

  void receive(const std::string& body) {
    const json message = json::parse(body, nullptr, false);
    if (message.is_discarded()) return sendError(nullptr, Code::kParseError, "the message is not JSON");
    if (message.contains("result") || message.contains("error")) return;
    const bool isRequest = message.contains("id");
    if (!message.contains("method") || !message["method"].is_string() || (isRequest && message["id"].is_structured())) {
      return sendError(nullptr, Code::kInvalidRequest, "the message is neither a request nor a notification");
    }
    const auto method = message["method"].get<std::string>();
    const json none;
    const json& params = message.contains("params") ? message["params"] : none;
    const auto refuse = [&](Code code, const std::string& why) {
      isRequest ? sendError(message["id"], code, why) : logWarning(method + ": " + why);
    };
    try {
      isRequest ? send({{"id", message["id"]}, {"result", answer(method, params)}}) : take(method, params);
    } catch (const Refusal& refusal) {
      refuse(refusal.code, refusal.what());
    } catch (const json::exception& error) {
      refuse(Code::kInvalidParams, error.what());
    }
  }

  json answer(const std::string& method, const json& params) {
    if (wasShutDown_) throw Refusal(Code::kInvalidRequest, "the server has been shut down");
    if (method == "initialize") return initialize(params);
    if (state_ == State::kNew) throw Refusal(Code::kServerNotInitialized, "'initialize' must come first");
    publishDiagnostics();
    if (method == "textDocument/completion") return complete(params);
    if (method == "textDocument/hover") return hover(params);
    if (method == "textDocument/definition") return definition(params);
    if (method == "textDocument/documentSymbol") return outline(params);
    if (method == "textDocument/formatting") return format(params);
    if (method == "textDocument/codeAction") return fixes(params);
    if (method != "shutdown") throw Refusal(Code::kMethodNotFound, "there is no method '" + method + "'");
    wasShutDown_ = true;
    return nullptr;
  }

  void take(const std::string& method, const json& params) {
    if (method == "exit") state_ = State::kExited;
    if (state_ != State::kServing || wasShutDown_) return;
    if (method == "textDocument/didOpen") {
      const json& document = params.at("textDocument");
      workspace_.open(uriOf(params), document.at("text").get<std::string>(),
                      document.value("version", std::int64_t{0}));
    } else if (method == "textDocument/didChange") {
      change(params);
    } else if (method == "textDocument/didSave") {
      workspace_.touch(uriOf(params));
    } else if (method == "textDocument/didClose") {
      workspace_.close(uriOf(params));
      publish({{"uri", uriOf(params)}, {"diagnostics", json::array()}});
    } else if (method == "workspace/didChangeWatchedFiles") {
      for (const json& changed : params.at("changes")) workspace_.touch(changed.at("uri").get<std::string>());
    }
  }

  json initialize(const json& params) {
    if (state_ != State::kNew) throw Refusal(Code::kInvalidRequest, "'initialize' has been sent before");
    state_ = State::kServing;
    const json::json_pointer formats("/capabilities/textDocument/hover/contentFormat");
    if (params.contains(formats)) {
      for (const json& name : params[formats]) readsMarkdown_ |= name == "markdown";
    }
    return {{"capabilities", json::parse(kCapabilities)},
            {"serverInfo", {{"name", "tweenc"}, {"version", TWEEN_VERSION}}}};
  }

  static std::string uriOf(const json& params) { return params.at("textDocument").at("uri").get<std::string>(); }

  OpenFile& fileOf(const json& params) {
    const auto found = workspace_.files().find(uriOf(params));
    if (found == workspace_.files().end()) throw Refusal(Code::kInvalidParams, uriOf(params) + " is not open");
    return found->second;
  }

  void change(const json& params) {
    OpenFile& file = fileOf(params);
    workspace_.touch(uriOf(params));
    for (const json& edit : params.at("contentChanges")) {
      const bool isPart = edit.contains("range") && !edit["range"].is_null();
      file.document.replace(isPart ? edit["range"].get<Range>() : file.document.whole(),
                            edit.at("text").get<std::string>());
    }
    file.version = params.at("textDocument").value("version", file.version);
  }

  static void publish(json params) {
    send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
  }

  void publishDiagnostics() {
    if (!wasShutDown_) workspace_.lookAtDisk();
    for (auto& [uri, file] : workspace_.files()) {
      if (!file.stale) continue;
      workspace_.check(file);
      json list = json::array();
      for (const tween::Diagnostic& diagnostic : file.diagnostics) list.push_back(describe(diagnostic, file));
      publish({{"uri", uri}, {"version", file.version}, {"diagnostics", std::move(list)}});
    }
  }

  [[nodiscard]] json describe(const tween::Diagnostic& diagnostic, const OpenFile& file) const {
    json described = {{"range", file.document.rangeOf(diagnostic.location)},
                      {"severity", diagnostic.severity == tween::Severity::kError ? 1 : 2},
                      {"source", "tweenc"},
                      {"message", diagnostic.message + (diagnostic.fix.empty() ? "" : "\n" + diagnostic.fix)}};
    for (const tween::Note& note : diagnostic.notes) {
      if (const auto location = workspace_.locate(note.location)) {
        described["relatedInformation"].push_back({{"location", *location}, {"message", note.message}});
      }
    }
    return described;
  }

  /// Puts a question about a position to the front end.
  template <class Answer>
  Answer ask(Answer (*question)(std::string_view, tween::editor::Position, const tween::CompileOptions&),
             const json& params) {
    const OpenFile& file = fileOf(params);
    return question(file.document.text(), file.document.toCompiler(params.at("position").get<Position>()),
                    workspace_.optionsFor(file));
  }

  json complete(const json& params) {
    json items = json::array();
    for (const Symbol& symbol : ask(tween::editor::complete, params)) {
      items.push_back(
          {{"label", symbol.name}, {"kind", iconsOf(symbol.kind).completion}, {"detail", symbol.signature}});
      if (!symbol.description.empty()) items.back()["documentation"] = symbol.description;
    }
    return items;
  }

  json hover(const json& params) {
    const auto mention = ask(tween::editor::lookUp, params);
    if (!mention) return nullptr;
    const Symbol& symbol = mention->symbol;
    const std::string plain = symbol.signature + (symbol.description.empty() ? "" : "\n\n" + symbol.description);
    return {{"range", fileOf(params).document.rangeOf(mention->location)},
            {"contents",
             {{"kind", readsMarkdown_ ? "markdown" : "plaintext"},
              {"value", readsMarkdown_ ? markdownOf(symbol) : plain}}}};
  }

  json definition(const json& params) {
    const auto mention = ask(tween::editor::lookUp, params);
    if (!mention || !mention->symbol.location) return nullptr;
    const auto location = workspace_.locate(*mention->symbol.location);
    return location ? json(*location) : json();
  }

  json outline(const json& params) {
    const OpenFile& file = fileOf(params);
    json symbols = json::array();
    for (const Symbol& symbol : tween::editor::outline(file.document.text(), workspace_.optionsFor(file))) {
      if (symbol.kind == SymbolKind::kImport || !symbol.location) continue;
      const Location location{uriOf(params), file.document.rangeOf(*symbol.location)};
      symbols.push_back({{"name", symbol.name}, {"kind", iconsOf(symbol.kind).outline}, {"location", location}});
    }
    return symbols;
  }

  json format(const json& params) {
    const OpenFile& file = fileOf(params);
    const auto text = tween::editor::format(file.document.text(), file.path).text;
    json edits = json::array();
    if (text && *text != file.document.text()) edits.push_back({{"range", file.document.whole()}, {"newText", *text}});
    return edits;
  }

  json fixes(const json& params) {
    const OpenFile& file = fileOf(params);
    const auto asked = params.at("range").get<Range>();
    json actions = json::array();
    for (const tween::Diagnostic& diagnostic : file.diagnostics) {
      const Range range = file.document.rangeOf(diagnostic.location);
      if (!diagnostic.replacement || range.end < asked.start || asked.end < range.start) continue;
      const std::string& text = *diagnostic.replacement;
      json action = {{"title", text.empty() ? "Remove this" : "Change to '" + text + "'"}, {"kind", "quickfix"}};
      action["diagnostics"].push_back(describe(diagnostic, file));
      action["edit"]["changes"][uriOf(params)].push_back({{"range", range}, {"newText", text}});
      actions.push_back(std::move(action));
    }
    return actions;
  }

  Workspace workspace_;
  State state_ = State::kNew;
  bool wasShutDown_ = false;
  bool readsMarkdown_ = false;
};

}  // namespace

int serve() {
  // Only a stream with a buffer of its own can tell whether more input is waiting.
  std::ios::sync_with_stdio(false);
  return Server().run(std::cin);
}

}  // namespace tweenc::lsp
