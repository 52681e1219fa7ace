/// \file
/// Handles of any kind: giving them out, and owing them back.

#ifndef GPU_TIDY_ANALYSIS_GPU_HANDLETABLE_H
#define GPU_TIDY_ANALYSIS_GPU_HANDLETABLE_H

#include "analysis/gpu/ApiCall.h"
#include "analysis/gpu/Ledger.h"

namespace gpu_tidy {

class HandleTable : GpuPart {
public:
  using GpuPart::GpuPart;

  void inspect(const ApiCall &C);
  void alias(const ApiCall &C);
  void acquire(const ApiCall &C);
  void retain(const ApiCall &C);
  void release(const ApiCall &C);
  void matchText(const ApiCall &C);
  void lookUp(const ApiCall &C);
  void collect(const ApiCall &C);
  void keepAlive(const ApiCall &C);

  Atom newToken(Device *Home = nullptr);
  void output(const ApiCall &C, const Value &V, Role Part = Role::Out);
  Ledger::Id owe(const ApiCall &C, Resource Kind, Atom Key, const Device *Home,
                 llvm::StringRef Name = "");
  /// Outputs a new handle and opens the debt for it.
  void deliver(const ApiCall &C, Atom Handle, const Device *Home);

  /// The API function that a string names. One that has no row is represented
  /// by the string itself.
  static std::optional<Atom> functionNamed(Atom Name);

private:
  void drain(const ApiCall &C, Atom Released);
  Guard isInUse(Atom Pointer);

  std::deque<Token> Tokens;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_HANDLETABLE_H
