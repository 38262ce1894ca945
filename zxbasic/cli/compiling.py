"""The `compile` command."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import click

from zxbasic.cli import parameters
from zxbasic.cli.files import all_writers
from zxbasic.cli.messages import say, warn
from zxbasic.cli.parameters import FILE, output_option
from zxbasic.cli.web import page_options
from zxbasic.frontends.host.options import HostOptions

_USUAL_SECONDS = 120  # of a run to profile, on the Spectrum's clock


@click.command("compile")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@output_option("A .tap, .tzx, .wav, .z80, .szx, .sna or .html; or an .asm, to read the code.")
@parameters.compiler_options
@parameters.played_options
@parameters.autostart_option
@parameters.program_option
@parameters.dialect_option
@parameters.allow_option
@parameters.model_option
@page_options
def compile_(
    files: tuple[str, ...],
    output: Path,
    drop_delays: bool,
    trust_code: bool,
    inputs: tuple[str, ...],
    keys: str | None,
    seconds: float | None,
    autostart: int | str | None,
    program: int | None,
    dialect: str | None,
    allow: tuple[Path, ...],
    model: str | None,
    **page: Any,
) -> None:
    """Turn a 48K program into machine code that does the same, faster.

    It takes what convert takes. It reports the sizes, a measured speed-up, and what it has left for the ROM
    to interpret. If memory is short, --keys, --input and --seconds give a run that shows which code matters
    most. A file that OUT replaces is backed up.
    """
    from zxbasic.tools.compile.files import compile_files

    is_played = bool(inputs) or keys is not None or seconds is not None
    limit = _USUAL_SECONDS if seconds is None else seconds
    run = HostOptions(allow=allow, inputs=inputs, keys=keys, seconds=limit, kempston=bool(page["kempston"]))
    outcome = compile_files(
        files,
        output,
        autostart,
        dialect,
        program,
        allow=allow,
        drop_delays=drop_delays,
        trust_code=trust_code,
        inputs=inputs,
        profiler=partial(_count_statements, run, Path(files[0]).parent) if is_played else None,
        writers=all_writers(output, model, **page),
    )
    warn(outcome.warnings)
    print(*outcome.report, sep="\n")


def _count_statements(options: HostOptions, folder: Path, blocks: list[bytes]) -> Counter[tuple[int, int]]:
    """Run the tape headless. LOAD also looks in `folder`, and what the program SAVEs is thrown away."""
    from tempfile import TemporaryDirectory

    from zxbasic.cli.job import Job
    from zxbasic.formats import Tape

    counts = Counter[tuple[int, int]]()
    with TemporaryDirectory() as scratch:
        job = Job(options._replace(save_dir=Path(scratch)))
        job.zx.load_dir = folder
        job.zx.load_contents(Tape(blocks, []))
        job.load(None)  # which starts the key script
        job.zx.tracer = lambda *place: counts.update([place])
        with job.headless(quiet=True):
            result = job.zx.run(max_seconds=options.seconds)
        if result.status == "waiting" or (result.report and result.report.is_error):
            say(
                f"the run to profile ended after {result.seconds:.2f} seconds:\n{job.describe_ending(result)}"
            )
    return counts
