#include "analysis/ir/IR.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"
#include <array>

using namespace llvm;

namespace gpu_tidy::ir {

Node &Module::addNode(Op Kind, ArrayRef<const Node *> Operands) {
  assert(!is_contained(Operands, nullptr) && "a missing operand is nothing()");
  Node &N = *new (Arena) Node;
  N.Kind = Kind;
  N.Operands = Operands.copy(Arena);
  return N;
}

int64_t keyOf(StringRef Name) {
  return static_cast<int64_t>(xxh3_64bits(Name));
}

static void dumpNode(raw_ostream &OS, const Node &N, unsigned Depth) {
  static constexpr std::array Names = {
#define OP(Name) #Name,
#include "analysis/ir/Ops.def"
  };
  OS.indent(2 * Depth) << Names[static_cast<size_t>(N.Kind)];
  if (N.Kind == Op::Function || N.Kind == Op::Instance)
    OS << ' ' << N.Callee->Name;
  if (N.Kind == Op::Primitive)
    OS << ' ' << N.Known->Name;
  if (!N.Name.empty())
    (OS << " '").write_escaped(N.Name) << '\'';
  const bool IntIsKey = N.Kind == Op::Field || N.Kind == Op::String;
  if (N.Kind == Op::Int || (N.Int != 0 && !IntIsKey))
    OS << ' ' << N.Int;
  if (N.Flags != 0)
    (OS << " flags=0x").write_hex(N.Flags);
  OS << '\n';
  for (const Node *Operand : N.Operands)
    dumpNode(OS, *Operand, Depth + 1);
}

void Module::dump(raw_ostream &OS) const {
  for (const Function &F : Functions) {
    if (!F.Body)
      continue;
    OS << (F.Kind == EntryKind::Test ? "test " : "function ") << F.Name;
    for (const Parameter &P : F.Parameters)
      OS << (P.ByReference ? " &" : " ") << P.Variable;
    OS << '\n';
    dumpNode(OS, *F.Body, 1);
  }
}

} // namespace gpu_tidy::ir
