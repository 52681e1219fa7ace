CAP = 1 << 21
NO_CAP = 0
