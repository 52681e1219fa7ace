/// \file
/// Graphs: work that is described first, and happens at a launch.

#ifndef GPU_TIDY_ANALYSIS_GPU_GRAPHTABLE_H
#define GPU_TIDY_ANALYSIS_GPU_GRAPHTABLE_H

#include "analysis/gpu/ApiCall.h"
#include "analysis/gpu/GraphEdges.h"

namespace gpu_tidy {

class GraphTable : GpuPart {
public:
  using GpuPart::GpuPart;

  void createGraph(const ApiCall &C);
  void cloneGraph(const ApiCall &C);
  void findClonedNode(const ApiCall &C);
  void instantiateGraph(const ApiCall &C);
  void updateInstance(const ApiCall &C);
  void addChildGraph(const ApiCall &C);
  void addRecordNode(const ApiCall &C);
  void addWaitNode(const ApiCall &C);
  void addEmptyNode(const ApiCall &C);
  void addEdges(const ApiCall &C);
  void removeNode(const ApiCall &C);
  void changeGraph(const ApiCall &C);
  void beginCapture(const ApiCall &C);
  void endCapture(const ApiCall &C);
  void launchGraph(const ApiCall &C);

  /// Adds a node to the call's graph, or redefines the node that it names.
  void defineNode(const ApiCall &C, llvm::ArrayRef<GraphNode> Parts);
  /// Adds \p Node to what \p On is capturing, if it is.
  void capture(const ApiCall &C, Stream &On, GraphNode Node,
               llvm::function_ref<void()> Otherwise);

  Graph &addGraph() { return Graphs.emplace_back(); }
  std::deque<Graph> &all() { return Graphs; }

  /// The stream of this handle captures no longer.
  void closeCapture(Atom Handle);

  GraphEdges Edges;

private:
  void forEachNode(const ApiCall &C, unsigned Array,
                   llvm::function_ref<void(int64_t, Atom)> Visit);
  void findUnordered(llvm::ArrayRef<GraphNode> Nodes);
  void addNode(const Value &To, const GraphNode &Added);
  void replaceNode(const ApiCall &C, llvm::ArrayRef<GraphNode> Parts);
  /// Has \p Add put the nodes of the call's handle into the call's graph.
  void nest(const ApiCall &C,
            llvm::function_ref<void(llvm::ArrayRef<GraphNode>)> Add);
  void copyGraph(const ApiCall &C, llvm::function_ref<void(Graph &)> Adjust);
  void runGraph(const ApiCall &C, llvm::ArrayRef<GraphNode> Nodes, Stream &On);

  std::deque<Graph> Graphs;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_GRAPHTABLE_H
