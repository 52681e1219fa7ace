/// \file
/// Process-wide settings, which a test owes back once it has changed them.

#ifndef GPU_TIDY_ANALYSIS_GPU_SETTINGTABLE_H
#define GPU_TIDY_ANALYSIS_GPU_SETTINGTABLE_H

#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

class SettingTable : GpuPart {
public:
  struct Setting {
    /// As messages give it.
    llvm::StringRef Name;
    /// The device or the pool that has it, if any.
    Atom Of = {};
  };

  using GpuPart::GpuPart;

  void getPoolAttribute(const ApiCall &C);
  void setPoolAttribute(const ApiCall &C);
  /// For models: the arguments are a name, then a value and the default. A row
  /// that acquires nothing configures the whole run, and no test owes that
  /// setting back.
  void getSetting(const ApiCall &C);
  void setSetting(const ApiCall &C);

  void change(const ApiCall &C, Setting Which, const Value &To,
              const Value &Default);
  void restore(Setting Which);

private:
  struct State {
    /// What it was when the test began.
    Atom Saved;
    Value Now;
    /// The paths on which the whole run's configuration sees to it.
    Guard Configured;
  };

  State &stateOf(Setting Which);
  void forEachAttribute(const ApiCall &C,
                        llvm::function_ref<void(Setting, Atom Default)> Visit);

  llvm::DenseMap<std::pair<llvm::StringRef, Atom>, State> States;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_SETTINGTABLE_H
