// checks: gpu-leaked-handle
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <nccl.h>

struct Math : testing::Test {
  void SetUp() override {
    cudaMallocManaged(&x, 64);
    cudaMallocManaged(&y, 64);
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  }
  void TearDown() override {
    cudaStreamDestroy(side);
    cudaFree(x);
    cudaFree(y);
  }
  float *x, *y;
  cudaStream_t side;
};

TEST_F(Math, WorkGoesToTheBoundStream) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSetStream(blas, side);
  cublasScopy(blas, 16, x, 1, y, 1);
  cudaStreamSynchronize(0);
  EXPECT_EQ(x[0], 0);
  EXPECT_EQ(y[0], 0); // expect: gpu-unsynced-host-read
  cublasDestroy(blas);
}

TEST_F(Math, ADotProductWaits) {
  cublasHandle_t blas;
  cublasCreate(&blas); // expect: gpu-leaked-handle
  cublasScopy(blas, 16, x, 1, y, 1);
  float product = 1;
  cublasSdot(blas, 16, x, 1, y, 1, &product);
  ASSERT_EQ(product, 0);
  EXPECT_EQ(y[0], 0);
}

TEST_F(Math, ACollectiveIsWorkOnItsStream) {
  ncclComm_t ranks[1];
  ncclCommInitAll(ranks, 1, nullptr);
  ncclAllGather(x, y, 16, ncclFloat, ranks[0], side);
  float seen[16];
  cudaMemcpy(seen, y, sizeof seen, cudaMemcpyDefault); // expect: gpu-stream-race
  cudaStreamSynchronize(side);
  ncclCommDestroy(ranks[0]);
}

TEST_F(Math, EachCommunicatorIsOwed) {
  ncclComm_t ranks[2];
  ncclCommInitAll(ranks, 2, nullptr); // expect: gpu-leaked-handle
  ncclCommDestroy(ranks[0]);
}
