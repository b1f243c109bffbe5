import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rm_sim.engine.seeding import first_word, quick_generator


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 2**256 - 1))
@example(2**256 - 1)
@example(2**224 - 1)
@example(2**200)
def test_it_gives_the_numbers_of_numpys_own_seeding(seed):
    digest = seed.to_bytes(32, "little")
    quick = quick_generator(digest)
    assert quick.normal(size=4).tolist() == np.random.default_rng(seed).normal(size=4).tolist()
    assert first_word(digest) == np.random.PCG64(seed).random_raw()
