import primes

import fastfill

assert primes.below(20).tolist() == [2, 3, 5, 7, 11, 13, 17, 19]
found = primes.below(10**6)
assert found.size == 78498 and found.flags.owndata
assert fastfill.stats().live_bytes == found.nbytes  # the sieve was freed with its scope
print(found.size, "primes below a million")
