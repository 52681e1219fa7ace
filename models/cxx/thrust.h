// Thrust and CUB. A call to either is unseen code.
// model: namespaces thrust cub
// model: headers thrust/* cub/*
