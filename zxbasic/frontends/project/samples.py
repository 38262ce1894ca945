"""The games and examples that come with zxbasic."""

from pathlib import Path

GAMES = {
    "runaway": "Runaway Robot: steer a robot that cannot stop to every battery in the circuit",
    "moon": "Moon Rescue: dodge the meteors, and lift the astronauts to safety",
    "rubik": "Rubik Code: turn a grid of numbers to zeros. With --currah, it speaks",
}


def sample_folder(name: str) -> Path:
    """A wheel holds "programs" and "examples" inside the package, and a checkout holds them beside it."""
    package = Path(__file__).parents[2]
    return (package if (package / name).is_dir() else package.parent) / name
