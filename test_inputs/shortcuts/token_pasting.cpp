// No token of this file is the name of a GPU function.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#define GPU(name) cuda##name
#define JOIN(left, right) left##right
#define PEER(verb) JOIN(cudaDevice##verb, PeerAccess)

TEST(Pasting, Prefix) {
  GPU(DeviceEnablePeerAccess)(1, 0);  // expect: gpu-leaked-peer-access
}

TEST(Pasting, Type) {
  GPU(MemPoolProps) props{};  // expect: gpu-uncapped-pool
}

TEST(Pasting, Middle) {
  PEER(Enable)(1, 0);  // expect: gpu-leaked-peer-access
}

TEST(Pasting, Balanced) {
  PEER(Enable)(1, 0);
  PEER(Disable)(1);
}
