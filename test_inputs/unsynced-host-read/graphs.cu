// A graph's work happens at its launch, as its nodes stand at instantiation.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <variant>

struct Graphs : testing::Test {
  void SetUp() override {
    cudaMalloc(&device, 4);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, &first, device, 4, cudaMemcpyDefault);
  }
  void launch(cudaGraph_t launched, cudaStream_t on) {
    cudaGraphInstantiate(&instance, launched, 0);
    cudaGraphLaunch(instance, on);
  }
  int *device, first = 0, second = 0;
  cudaStream_t stream, other;
  cudaEvent_t event;
  cudaGraph_t graph, copy;
  cudaGraphNode_t node, extra;
  cudaGraphExec_t instance;
};

TEST_F(Graphs, CloneDoesTheSameWork) {
  cudaGraphClone(&copy, graph);
  launch(copy, stream);
  EXPECT_EQ(first, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Graphs, CloneChangesAlone) {
  cudaGraphClone(&copy, graph);
  cudaGraphNodeFindInClone(&extra, node, copy);
  cudaGraphMemcpyNodeSetParams1D(extra, &second, device, 4, cudaMemcpyDefault);
  launch(graph, stream);
  EXPECT_EQ(second, 0);
  cudaStreamSynchronize(stream);
  launch(copy, stream);
  EXPECT_EQ(first, 1);
  EXPECT_EQ(second, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Graphs, InstanceIgnoresLaterChanges) {
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphMemcpyNodeSetParams1D(node, &second, device, 4, cudaMemcpyDefault);
  cudaGraphLaunch(instance, stream);
  EXPECT_EQ(second, 0);
  EXPECT_EQ(first, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Graphs, InstanceIsRetargeted) {
  cudaGraphAddEmptyNode(&extra, graph, nullptr, 0);
  cudaGraphAddDependencies(graph, &extra, &node, nullptr, 1);
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphExecMemcpyNodeSetParams1D(instance, node, &second, device, 4, cudaMemcpyDefault);
  cudaGraphLaunch(instance, stream);
  EXPECT_EQ(second, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Graphs, InstanceIsUpdatedWhole) {
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphCreate(&copy, 0);
  cudaGraphAddMemcpyNode1D(&extra, copy, nullptr, 0, &second, device, 4, cudaMemcpyDefault);
  cudaGraphExecUpdateResultInfo outcome;
  cudaGraphExecUpdate(instance, copy, &outcome);
  cudaGraphLaunch(instance, stream);
  EXPECT_EQ(first, 0);
  EXPECT_EQ(second, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Graphs, NodeThatIsNotTrackedMayBeAny) {
  size_t count = 1;
  cudaGraphGetNodes(graph, &extra, &count);
  cudaGraphMemcpyNodeSetParams1D(extra, &second, device, 4, cudaMemcpyDefault);
  launch(graph, stream);
  EXPECT_EQ(first, 0);
}

TEST_F(Graphs, ChildRunsWithItsParent) {
  cudaGraphCreate(&copy, 0);
  cudaGraphAddChildGraphNode(&extra, copy, nullptr, 0, graph);
  launch(copy, stream);
  EXPECT_EQ(first, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Graphs, RecordNodeIsNoWait) {
  cudaGraphAddEventRecordNode(&extra, graph, &node, 1, event);
  launch(graph, stream);
  EXPECT_EQ(first, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Graphs, RecordNodeCanBeAwaited) {
  cudaGraphAddEventRecordNode(&extra, graph, &node, 1, event);
  launch(graph, stream);
  cudaEventSynchronize(event);
  EXPECT_EQ(first, 1);
}

TEST_F(Graphs, CapturedRecordCanBeAwaited) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(&second, device, 4, cudaMemcpyDefault, stream);
  cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal);
  cudaStreamEndCapture(stream, &copy);
  launch(copy, other);
  cudaEventSynchronize(event);
  EXPECT_EQ(second, 1);
}

TEST_F(Graphs, WaitNodeOrdersAnotherStream) {
  launch(graph, stream);
  cudaEventRecord(event, stream);
  cudaGraphCreate(&copy, 0);
  cudaGraphAddEventWaitNode(&extra, copy, nullptr, 0, event);
  launch(copy, other);
  cudaStreamSynchronize(other);
  EXPECT_EQ(first, 1);
}

TEST_F(Graphs, DestroyedNodeDoesNothing) {
  cudaGraphAddMemcpyNode1D(&extra, graph, nullptr, 0, &second, device, 4, cudaMemcpyDefault);
  cudaGraphDestroyNode(node);
  launch(graph, stream);
  EXPECT_EQ(first, 0);
  EXPECT_EQ(second, 1);  // expect: gpu-unsynced-host-read
}

bool coin();

TEST_F(Graphs, ChangeOnOnePathLeavesTheOthers) {
  if (coin())
    cudaGraphAddHostNode(&extra, graph, &node, 1, nullptr);
  launch(graph, stream);
  EXPECT_EQ(first, 1);  // expect: gpu-unsynced-host-read
}

static cudaMemcpy3DParms towards(std::variant<cudaArray_t, cudaPitchedPtr> target) {
  cudaMemcpy3DParms parameters{};
  if (std::holds_alternative<cudaArray_t>(target))
    parameters.dstArray = std::get<cudaArray_t>(target);
  else
    parameters.dstPtr = std::get<cudaPitchedPtr>(target);
  return parameters;
}

TEST_F(Graphs, TargetPassesThroughAVariant) {
  int rows[4];
  cudaMemcpy3DParms parameters = towards(make_cudaPitchedPtr(rows, 16, 4, 1));
  parameters.srcPtr = make_cudaPitchedPtr(device, 16, 4, 1);
  cudaGraphAddMemcpyNode(&extra, graph, nullptr, 0, &parameters);
  launch(graph, stream);
  EXPECT_EQ(rows[0], 1);  // expect: gpu-unsynced-host-read
}
