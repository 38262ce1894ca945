"""What 128 BASIC spends that 48 BASIC does not, in T-states. Most of it goes on changing between the ROMs."""

_ANY_STATEMENT = 5300.0
_STATEMENTS = {"REM": 3100.0, "LET": 6600.0, "FOR": 8000.0, "NEXT": 7600.0, "READ": 7300.0, "DRAW": 6100.0}

BYTE_SAVED = 85.0
BYTE_LOADED = 85.0
BYTE_MOVED = 300.0
FILE_PASSED = 250.0
FILE_SORTED = 500.0


def extra_cost(basic: str, statement: str) -> float:
    return _STATEMENTS.get(statement, _ANY_STATEMENT) if basic == "128" else 0.0
