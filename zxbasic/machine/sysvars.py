"""The system variables, for the modules that import them from here. `zxbasic.sysvars` defines them."""

from zxbasic.sysvars import *  # noqa: F403
