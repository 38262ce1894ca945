"""The stacks that the ROM needs if it is to finish a statement whose USR is running, as in a snapshot.

zxbasic finishes such a statement itself, so `call_site` gives the code only an imitation of the ROM's stacks.
To get the real ones, the ROM runs the statement on a scratch Z80, as far as the same USR.
"""

from collections.abc import Callable

from zxbasic import sysvars as sv
from zxbasic.arithmetic.functions import previous_seed
from zxbasic.machine.clock import T_STATES_PER_SECOND
from zxbasic.machine.memory import set_word, word, write
from zxbasic.runtime.state.addresses import write_position
from zxbasic.runtime.state.variables import NUMBER_SIZE
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.call_site import UsrCall
from zxbasic.runtime.usr.handover import differences
from zxbasic.runtime.usr.z80 import Z80

_LONGEST_STATEMENT = 30 * T_STATES_PER_SECOND
_MISSED_USR = (landmarks.AFTER_STATEMENT, landmarks.SET_ERROR, landmarks.WAIT_FOR_KEY, landmarks.RESET)
_RETURN = landmarks.JUST_RETURN.to_bytes(2, "little")

# The address and length of each system variable in which the ROM keeps part of an unfinished statement
_STATEMENT_VARIABLES = (
    (sv.DEFADD, 2),
    (sv.DEST, 2),
    (sv.X_PTR, 2),
    (sv.FLAGX, 1),
    (sv.STRLEN, 2),
    (sv.T_ADDR, 2),
)


def give_rom_its_stacks(
    memory: bytearray, sp: int, call: UsrCall, read_port: Callable[[int], int]
) -> int | None:
    """Change `memory`, and return the new stack pointer. None if the ROM does not come to the USR."""
    z80, seed = Z80(memory, read_port), word(memory, sv.SEED)
    random_numbers = _run_to_usr(z80, memory, call, seed)
    if random_numbers is None:
        return None
    if random_numbers:  # they must come out as they did the first time
        for _ in range(random_numbers):
            seed = previous_seed(seed)
        if _run_to_usr(z80, memory, call, seed) is None:
            return None
    _copy_variables(z80.memory, memory, call)
    _copy_calculator_stack(z80.memory, memory, call)
    return _replace_frame(bytes(z80.memory[z80.sp + 2 : call.error_pointer]), memory, sp, call)


def _run_to_usr(z80: Z80, memory: bytearray, call: UsrCall, seed: int) -> int | None:
    """Run the statement until it is about to jump to the code. Returns how many times it used RND."""
    z80.memory[:] = memory
    write_position(z80.memory, call.start)
    for address, value in {sv.SEED: seed, sv.DEFADD: call.defadd, sv.ERR_SP: call.error_pointer}.items():
        set_word(z80.memory, address, value)
    z80.memory[sv.SCR_CT] = 255
    z80.pc, z80.sp, z80.iy, z80.iff, z80.time = landmarks.STATEMENT_LOOP, call.error_pointer, sv.ERR_NR, 0, 0
    results, random_numbers = list(call.earlier_results), 0
    stops = {landmarks.CALL_USR, landmarks.RND, *_MISSED_USR}
    while z80.time < _LONGEST_STATEMENT and z80.pc not in _MISSED_USR:
        if z80.pc not in stops:
            z80.run(_LONGEST_STATEMENT, stops, landmarks.CALL_USR)
        elif z80.pc == landmarks.RND:
            random_numbers += 1
            z80.step()
        elif results:
            z80.bc, z80.sp = int(results.pop(0)) & 0xFFFF, z80.sp + 2
            z80.leave_routine()
        else:
            return random_numbers
    return None


def _copy_variables(scratch: bytearray, memory: bytearray, call: UsrCall) -> None:
    """The system variables that belong to the statement, and the arguments that FN has put in the program."""
    for address, length in _STATEMENT_VARIABLES:
        memory[address : address + length] = scratch[address : address + length]
    memory[sv.FLAGS] |= sv.NUMERIC_RESULT
    if word(memory, sv.CH_ADD) == call.text_pointer:  # unless the code has read on
        set_word(memory, sv.CH_ADD, word(scratch, sv.CH_ADD))
    start, end = word(memory, sv.PROG), word(memory, sv.VARS)
    for offset in differences(memory[start:end], scratch[start:end]):
        memory[start + offset] = scratch[start + offset]


def _copy_calculator_stack(scratch: bytearray, memory: bytearray, call: UsrCall) -> None:
    """Put the ROM's calculator stack in place, but keep any values that the code may have changed."""
    bottom, end = word(scratch, sv.STKBOT), word(scratch, sv.STKEND)
    workspace = word(scratch, sv.WORKSP)
    if (bottom, end) == (workspace, call.stack_end) and bottom == word(memory, sv.STKBOT):
        for at in range(bottom, min(end, word(memory, sv.STKEND)), NUMBER_SIZE):
            if not any(memory[at : at + NUMBER_SIZE]):
                memory[at : at + NUMBER_SIZE] = scratch[at : at + NUMBER_SIZE]
        return
    stacked_by_code = memory[call.stack_end : word(memory, sv.STKEND)]
    write(memory, workspace, bytes(scratch[workspace:end] + stacked_by_code))
    set_word(memory, sv.STKBOT, bottom)
    set_word(memory, sv.STKEND, end + len(stacked_by_code))


def _replace_frame(frame: bytes, memory: bytearray, sp: int, call: UsrCall) -> int:
    """Put the ROM's part of the machine stack in place. If it needs more room, the code's part moves down."""
    growth = len(frame) - (call.error_pointer - call.stack_pointer)
    if growth <= 0:
        write(memory, call.stack_pointer, _RETURN * (-growth // 2) + frame)
        return sp
    is_on_machine_stack = word(memory, sv.STKEND) < sp <= call.stack_pointer
    pushed_by_code = bytes(memory[sp : call.stack_pointer]) if is_on_machine_stack else b""
    write(memory, call.error_pointer - len(frame) - len(pushed_by_code), pushed_by_code + frame)
    return sp - growth if is_on_machine_stack else sp
