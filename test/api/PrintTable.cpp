/// \file
/// Prints each row of the API table: its name, whether it is an overload, and
/// the types of its parameters, with tabs between them.

#include "analysis/gpu/Api.h"
#include "llvm/Support/raw_ostream.h"

int main() {
  for (const gpu_tidy::Api &Row : gpu_tidy::allApis()) {
    llvm::outs() << Row.Name << '\t'
                 << (Row.has(gpu_tidy::Overload) ? "overload" : "main");
    for (const gpu_tidy::ApiParameter &Parameter : Row.Parameters)
      llvm::outs() << '\t' << Parameter.Type;
    llvm::outs() << '\n';
  }
}
