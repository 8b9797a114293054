# This program watches the pool's sleeps, and decides what the system tells it about processors.
$(BUILD)/tests/host/test_workers: private TEST_LIBS += \
    -Wl,--wrap=nanosleep,--wrap=sched_getcpu,--wrap=sched_getaffinity
