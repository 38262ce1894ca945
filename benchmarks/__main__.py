"""`make bench`: speed beside the ROM, then start-up, then how the cost grows."""

from benchmarks import growth, speed, startup

for part in (speed, startup, growth):
    print(f"\n{part.__doc__}\n")
    part.main()
