"""`make bench`: speed beside the ROM, then start-up, then how the cost grows."""

from benchmarks import compiling, copying, growth, rereading, sound_chip, speed, startup

for part in (speed, compiling, startup, rereading, copying, sound_chip, growth):
    print(f"\n{part.__doc__}\n")
    part.main()
