"""python -m benchmarks.timing"""

from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from statistics import mean, median

import click

from benchmarks.timing import compare, fit
from zxbasic.runtime.timing.tally import table

WORST_SHOWN = 10


@click.group()
def main() -> None:
    """Fit the table of costs to the ROM, or check it."""


@main.command("fit")
def refit() -> None:
    """Time the micro-programs on the ROM, and rewrite zxbasic/runtime/timing/costs.py."""
    rates = fit.rates()
    with ProcessPoolExecutor() as pool:
        samples = list(pool.map(fit.measure, fit.micro_programs(), repeat(rates), chunksize=20))
    figures = fit.solve(samples)
    if missed := table().keys() - figures.keys():
        raise click.ClickException(f"no micro-program charges {sorted(missed)}")
    fit.save(figures | rates)

    samples.sort(key=lambda sample: -abs(sample.error(figures)))
    for sample in samples[:WORST_SHOWN]:
        click.echo(f"{sample.error(figures):+7.1%}  {sample.kind.body[:70]}")
    click.echo(f"{len(figures)} costs from {_summary([sample.error(figures) for sample in samples])}")


@main.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--statements", default=4000, show_default=True, help="How much of each file to play.")
@click.option("--tolerance", default=0.05, show_default=True, help="Fail if any program is further out.")
def check(files: tuple[Path, ...], statements: int, tolerance: float) -> None:
    """Compare with the ROM's time: on FILES under random keys, or else on benchmarks/programs."""
    errors = []
    for path in files or sorted(compare.PROGRAMS.glob("*.bas")):
        times = compare.in_play(path, statements) if files else compare.to_the_end(path.read_text("utf-8"))
        if times.rom_seconds < 1:
            click.echo(f"{path.stem[:40]:40} under a second to compare")
            continue
        errors.append(times.error)
        click.echo(f"{path.stem[:40]:40} ROM {times.rom_seconds:7.2f} s  {times.error:+6.1%}")
    if not errors:
        raise click.ClickException("nothing was compared")
    click.echo(_summary(errors))
    if max(map(abs, errors)) > tolerance:
        raise click.ClickException(f"not all are within {tolerance:.0%}")


def _summary(errors: list[float]) -> str:
    sizes = [abs(error) for error in errors]
    return (
        f"{len(sizes)} programs: median {median(sizes):.1%}, mean {mean(sizes):.1%}, worst {max(sizes):.1%}"
    )


if __name__ == "__main__":
    main()
