#pragma once

#include <cstdint>
#include <string_view>

namespace tweenc {

enum class Stream : std::uint8_t { kOutput, kError };

/// Makes the standard streams carry bytes unchanged and a console show UTF-8, and turns a closed pipe from a signal
/// into an error.
void prepareStreams();

bool isTerminal(Stream stream);
/// On a terminal, unless NO_COLOR is set.
bool wantsColor(Stream stream);

/// Buffered. These two throw Failure if the disk is full or the pipe is closed.
void writeOutput(std::string_view text);
void flushOutput();

/// Writes to standard error, after taking away the status line.
void writeError(std::string_view text);
/// Shows a line on standard error in place of the last one. An empty one takes it away.
void showStatus(std::string_view line);

}  // namespace tweenc
