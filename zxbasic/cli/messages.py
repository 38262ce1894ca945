"""The command's messages on standard error, and its exit statuses."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any, NoReturn

import click

from zxbasic.errors import ListingError, ZXBasicError, ZXBasicWarning, printable


class Exit(IntEnum):
    OK = 0
    ERROR_REPORT = 1
    UNUSABLE = 2
    WAITING = 3
    INTERRUPTED = 130  # as a shell shows for a process killed by SIGINT
    CLOSED_PIPE = 141  # and by SIGPIPE


class PlainGroup(click.Group):
    """Commands whose failures are a message and a status, never a traceback."""

    def main(self, args: Sequence[str] | None = None, *arguments: Any, **options: Any) -> Any:
        _prepare_streams()
        if args is None and sys.platform == "win32":
            from zxbasic.cli.windows import expand_arguments

            args = list(expand_arguments(sys.argv[1:]))  # click would expand the answers for INPUT too
        with _failures_as_messages(), notices_to(say):
            return super().main(args, *arguments, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failures_as_messages():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_as_messages():  # before click handles a closed pipe or Ctrl-C in its own way
            return super().invoke(ctx)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and os.path.isfile(args[0]):
            ctx.fail(f"{args[0]} is a file, not a command. To run it: zxbasic run {args[0]}")
        return super().resolve_command(ctx, args)


def say(text: object) -> None:
    """Write a message to standard error. If that is closed, there is nobody to tell."""
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)


def warn(notices: Iterable[str]) -> None:
    for text in notices:
        say(notice(text))


def notice(text: object) -> str:
    return "zxbasic: " + printable(str(text))


def describe(error: ZXBasicError) -> str:
    """A mistake in a listing begins with its place, as editors expect."""
    return str(error) if isinstance(error, ListingError) else notice(error)


def write_listing(text: str) -> None:
    """To a file or a pipe it goes as UTF-8, whatever the locale, so that it loads back the same."""
    if sys.stdout.isatty():
        sys.stdout.writelines(printable(row) + "\n" for row in text.splitlines())
    else:
        sys.stdout.buffer.write(text.encode())


@contextmanager
def notices_to(show: Callable[[str], object]) -> Iterator[None]:
    """Show each distinct warning once, as one plain line."""
    with warnings.catch_warnings(action="default", category=ZXBasicWarning):
        warnings.showwarning = lambda message, *_, **__: show(notice(message))  # type: ignore[assignment]
        yield


def _prepare_streams() -> None:
    """Replace any standard stream that is closed, and let none fail on a character that it cannot encode."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 (it lasts as long as the process)
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="replace")
            if sys.platform == "win32":
                from zxbasic.cli.windows import use_utf8

                use_utf8(stream, is_input=name == "stdin")


@contextmanager
def _failures_as_messages() -> Iterator[None]:
    """Turn each expected exception into a message and an exit status."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except ZXBasicError as error:
        say(describe(error))
        sys.exit(Exit.UNUSABLE)
    except ExceptionGroup as group:
        failures = [error for error in group.exceptions if isinstance(error, ZXBasicError)]
        if len(failures) < len(group.exceptions):
            raise
        for failure in failures:
            say(describe(failure))
        sys.exit(Exit.UNUSABLE)
    except click.ClickException as error:  # click would repeat an argument with its escape codes
        error.show(message := io.StringIO())
        say("\n".join(map(printable, message.getvalue().rstrip("\n").split("\n"))))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    except OSError as error:
        if _is_closed_pipe(error):
            _abandon_output(Exit.CLOSED_PIPE)
        say(notice(f"{error.filename or 'cannot write the output'}: {error.strerror or error}"))
        _abandon_output(Exit.UNUSABLE)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to one an invalid argument."""
    is_invalid_write = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_invalid_write


def _abandon_output(status: Exit) -> NoReturn:
    """Python flushes the streams as it exits, and would complain of the same failure again."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
