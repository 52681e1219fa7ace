/// \file
/// What the model finds, before any check has selected or worded it.

#ifndef GPU_TIDY_MODEL_FAULTS_H
#define GPU_TIDY_MODEL_FAULTS_H

#include "ir/IR.h"
#include "model/Api.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <string>
#include <vector>

namespace gpu_tidy {

/// A place in each function and global that one entry's run has used.
using Trace = std::shared_ptr<const std::vector<ir::Location>>;

struct UncappedPool {
  /// Where the uncapped properties were made.
  const ir::Node *Made;
  /// The last statement to blank them: a cap must come after it.
  const ir::Node *Cleared;
  /// The creation or unseen call that they reach; null if they are unused.
  const ir::Node *Use;
  bool UseIsUnseen;
  Trace Through = {};
};

enum class WayOut : uint8_t { End, Return, Skip, Failure };

struct Leak {
  Resource Kind;
  /// The acquiring call, or the call to the helper that returned the handle.
  const ir::Node *Acquired;
  const Api *By;
  /// The variable that got the handle, or else the devices involved.
  std::string Name;
  WayOut How;
  ir::Location Exit;
  bool InTest;
  /// No path on which the test passes leaks it.
  bool OnlyOnFailure;
  Trace Through = {};
};

struct Hazard {
  enum Type : uint8_t { PeerRead, HostRead, NoPeerAccess, NoGrant };
  Type Kind;
  /// The access, or the call to the helper that holds it.
  const ir::Node *Access;
  /// The access itself, when that is inside a helper.
  const ir::Node *InnerAccess;
  /// The pending write, or else the allocation.
  const ir::Node *Cause;
  std::string Memory;
  /// Where the memory lives and where it is used, as "device 1".
  std::string Owner, User;
  /// The device and stream that hold the write; empty for an import.
  std::string Writer, Stream;
  Trace Through = {};

  /// Nowhere, unless the access is inside a helper.
  ir::Location innerAccess() const {
    return InnerAccess == Access ? ir::Location() : InnerAccess->Where;
  }
};

/// An entry whose analysis ran out of budget.
struct Unfinished {
  const ir::Function *Entry;
  ir::Location Where;
  llvm::StringRef Reason;
  Features Needs;
  Trace Through = {};
};

struct Faults {
  std::vector<UncappedPool> UncappedPools;
  std::vector<Leak> Leaks;
  std::vector<Hazard> Hazards;
  std::vector<Unfinished> UnfinishedEntries;
  /// For each incomplete function, the features of the entries that ran it.
  llvm::DenseMap<const ir::Function *, Features> IncompleteFunctions;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_MODEL_FAULTS_H
