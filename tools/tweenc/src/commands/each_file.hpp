#pragma once

#include <string>

#include "command.hpp"
#include "support/failure.hpp"
#include "support/log.hpp"

namespace tweenc {

/// Calls `succeeds(path)` for each FILE, going on after one that fails, and gives the exit status.
template <class Succeeds>
int forEachFile(const Arguments& arguments, const Succeeds& succeeds) {
  int status = kSuccess;
  for (const std::string& path : arguments.values("FILE")) {
    try {
      if (!succeeds(path)) status = kBadInput;
    } catch (const Failure& failure) {
      logError(failure.what());
      status = kBadInput;
    }
  }
  return status;
}

}  // namespace tweenc
