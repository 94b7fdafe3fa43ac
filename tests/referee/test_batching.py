"""The batch sizer, alone."""

from harness.referee.batching import LARGEST_BATCH, BatchSizer


def sizer(parallel_turns=1, is_fixed=False):
    made = BatchSizer(is_fixed)
    made.reset(parallel_turns)
    return made


def sizes(sizer, *seconds):
    """The size after each full batch, answered in those times."""
    return [sizer.answered(sizer.size, each) or sizer.size for each in seconds]


def test_quick_full_batches_double_up_to_the_largest():
    assert sizes(sizer(200), 0, 0.4, 0, 0) == [400, 800, LARGEST_BATCH, LARGEST_BATCH]


def test_a_batch_that_is_not_full_or_takes_about_a_second_changes_nothing():
    batches = sizer(8)
    batches.answered(7, 0)
    assert sizes(batches, 0.6, 1.4) == [8, 8]


def test_a_slow_batch_shrinks_to_a_seconds_worth_but_not_below_what_the_bot_asked_for():
    assert sizes(sizer(4), 0, 0, 0, 4, 100) == [8, 16, 32, 8, 4]


def test_a_fixed_size_ignores_the_time():
    assert sizes(sizer(3, is_fixed=True), 0, 100) == [3, 3]


def test_a_limit_outlasts_a_restart():
    batches = sizer()
    batches.limit_to(5)
    batches.reset(1)
    assert sizes(batches, 0, 0, 0, 0) == [2, 4, 5, 5]
