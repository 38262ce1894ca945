"""Snapshots of a run: what a real Spectrum would hold in its memory and registers at the same point.

entry_points   the places in the ROM from which it can take a run over, and what it needs on its stack there
items          how the items of PRINT and INPUT correspond to zxbasic's steps and to the ROM's CH_ADD
saving         from a stopped run to a snapshot
loading        from a snapshot, made by anything, to a run
model_128      between those snapshots and a 128K's
call_stack     what the ROM's machine stack tells of a snapshot
"""
