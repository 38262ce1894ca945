"""What 128 BASIC spends that 48 BASIC does not, in T-states. Most of it goes on changing between the ROMs."""

_ANY_STATEMENT = 5300.0
_STATEMENTS = {"REM": 3100.0, "LET": 6600.0, "FOR": 8000.0, "NEXT": 7600.0, "READ": 7300.0, "DRAW": 6100.0}

# The RAM disc
FILE_PASSED = 300.0  # in a search of the catalogue
FILE_SORTED = 950.0  # for each pair of files, in CAT !
FILE_ERASED = 7500.0
BYTE_MOVED = 188.0  # to close the gap that an erased file leaves
_FILE_COPIED = 23000.0
_BYTE_COPIED = 58.0
_HIGH_BYTE_COPIED = 62.0  # more, above 49151: these go through a buffer, as the disc is paged in there
_PAGED_MEMORY = 49152


def extra_cost(basic: str, statement: str) -> float:
    return _STATEMENTS.get(statement, _ANY_STATEMENT) if basic == "128" else 0.0


def copying_cost(address: int, length: int) -> float:
    """To save or load bytes at an address."""
    high_bytes = max(0, address + length - max(address, _PAGED_MEMORY))
    return _FILE_COPIED + _BYTE_COPIED * length + _HIGH_BYTE_COPIED * high_bytes
