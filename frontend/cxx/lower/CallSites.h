/// \file
/// Lowers calls, deciding whether each is to the GPU API, a known library,
/// visible code or unseen code.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_CALLSITES_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_CALLSITES_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class CallSites : Lowerer {
public:
  using Lowerer::Lowerer;

  Call describe(const Expr &Whole, const Expr &Written, ExprList Arguments);
  Result call(const clang::CallExpr &E);
  Result call(const Call &C);
  bool isVendorFunction(llvm::StringRef Name,
                        const clang::FunctionDecl *Declared);
  Node apiNamed(llvm::StringRef Name, const clang::FunctionDecl *Declared);
  Node argument(const Expr &E, bool ByValue = false);
  ir::Nodes arguments(const Call &C, bool ByValue = false);
  Node self(Node Object, bool Writable = true);
  unsigned callFlags(const Call &C) const;
  Node invoke(const clang::FunctionDecl &F, Node Object,
              llvm::ArrayRef<Node> Arguments = {});
  Node library(const Call &C, unsigned Flags = 0);
  static unsigned hintsOfLibrary(llvm::StringRef Name);
  Node unseenConstructor(llvm::StringRef Name, ExprList Arguments);

private:
  Node sparingDerivedFields(const Call &C, Node Object, Node Made);
  void resolve(Call &C, const clang::OverloadExpr &Candidates);
  std::optional<Result> gpuCall(const Call &C);
  std::optional<Result> systemCall(const Call &C);
  Node launch(const Expr &Kernel, Node Stream, ExprList Arguments);
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_CALLSITES_H
