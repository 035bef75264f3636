from histogram import count_pairs

counts = count_pairs(b"abracadabra")
assert counts[ord("a"), ord("b")] == 2 and counts.sum() == 10
assert counts.ctypes.data % 64 == 0
print("'ab' occurs", counts[ord("a"), ord("b")], "times")
