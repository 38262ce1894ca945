"""`make bench`: speed beside the ROM, then start-up, then how the cost grows."""

from benchmarks import growth, rereading, speed, startup

for part in (speed, startup, rereading, growth):
    print(f"\n{part.__doc__}\n")
    part.main()
