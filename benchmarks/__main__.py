"""`make bench`: speed beside the ROM, then start-up, then how the cost grows."""

from benchmarks import copying, growth, rereading, speed, startup

for part in (speed, startup, rereading, copying, growth):
    print(f"\n{part.__doc__}\n")
    part.main()
