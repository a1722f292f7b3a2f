#include "support/terminal.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "support/failure.hpp"
#include "support/files.hpp"

namespace tweenc {
namespace {

std::size_t statusWidth = 0;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

[[noreturn]] void failOutput() { throw Failure("cannot write to standard output: " + describeErrno(errno)); }

#ifdef _WIN32
HANDLE handleOf(Stream stream) {
  return GetStdHandle(stream == Stream::kOutput ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/// Zero unless the stream is a console.
DWORD consoleMode(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(handleOf(stream), &mode) != 0 ? mode : 0;
}

/// Has the console read UTF-8 and colour codes. It outlives the program, so it is put back at the end, or on Ctrl+C.
void prepareConsole() {
  static const UINT page = GetConsoleOutputCP();
  static const DWORD outputMode = consoleMode(Stream::kOutput);
  static const DWORD errorMode = consoleMode(Stream::kError);
  if (outputMode == 0 && errorMode == 0) return;
  static constexpr auto kRestore = [] {
    SetConsoleOutputCP(page);
    SetConsoleMode(handleOf(Stream::kOutput), outputMode);
    SetConsoleMode(handleOf(Stream::kError), errorMode);
  };
  std::atexit(kRestore);
  SetConsoleCtrlHandler(
      [](DWORD) {
        kRestore();
        return FALSE;
      },
      TRUE);
  SetConsoleOutputCP(CP_UTF8);
  SetConsoleMode(handleOf(Stream::kOutput), outputMode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  SetConsoleMode(handleOf(Stream::kError), errorMode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
#endif

bool put(Stream stream, std::string_view text) {
#ifdef _WIN32
  // The C library would pass it to a console byte by byte, and so break its characters.
  static const std::array isConsole{consoleMode(Stream::kOutput) != 0, consoleMode(Stream::kError) != 0};
  if (isConsole[static_cast<std::size_t>(stream)]) {
    DWORD written = 0;
    return WriteConsoleA(handleOf(stream), text.data(), static_cast<DWORD>(text.size()), &written, nullptr) != 0;
  }
#endif
  return std::fwrite(text.data(), 1, text.size(), stream == Stream::kOutput ? stdout : stderr) == text.size();
}

}  // namespace

void prepareStreams() {
#ifdef _WIN32
  for (std::FILE* file : {stdin, stdout, stderr}) _setmode(_fileno(file), _O_BINARY);
  // The logger writes past this buffer, which Windows would otherwise give to a pipe.
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  prepareConsole();
#else
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

bool isTerminal(Stream stream) {
#ifdef _WIN32
  return consoleMode(stream) != 0;  // _isatty would count NUL.
#else
  return isatty(stream == Stream::kOutput ? STDOUT_FILENO : STDERR_FILENO) != 0;
#endif
}

bool wantsColor(Stream stream) {
#ifdef _WIN32
  if ((consoleMode(stream) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0) return false;
#endif
  return isTerminal(stream) && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

void writeOutput(std::string_view text) {
  if (text.empty()) return;
  if (statusWidth > 0 && isTerminal(Stream::kOutput)) showStatus({});
  if (!put(Stream::kOutput, text)) failOutput();
}

void flushOutput() {
  if (std::fflush(stdout) != 0) failOutput();
}

void writeError(std::string_view text) {
  showStatus({});
  if (!text.empty()) put(Stream::kError, text);
}

void showStatus(std::string_view line) {
  if (statusWidth == 0 && line.empty()) return;
  put(Stream::kError, '\r' + std::string(statusWidth, ' ') + '\r' + std::string(line));
  statusWidth = line.size();
}

}  // namespace tweenc
