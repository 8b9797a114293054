# This program counts the pool's threads, and makes their creation fail.
$(BUILD)/tests/jobs/test_threads: private TEST_LIBS += -Wl,--wrap=pthread_create,--wrap=pthread_join
