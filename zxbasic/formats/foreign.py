"""Files that zxbasic does not read, so that a refusal can say what they are."""

import os

_NOT_READ = "not a listing, a tape or a snapshot that zxbasic reads"
_FROM_DISC = "zxbasic has no disc drive, so copy the program to a tape in an emulator"
_TO_WAV = "convert it to WAV first"

_PLUS3_DISC = f"a +3 disc image; {_FROM_DISC}"

_BY_SIGNATURE = {
    (b"MV - CPC", b"EXTENDED CPC"): _PLUS3_DISC,
    (
        b"FDI\0",
        b"FDI\1",
        b"UDI!\0",
        b"udi!\0",
    ): "a TR-DOS disc image that zxbasic does not read; save it as TRD in an emulator",
    (b"ID3\2", b"ID3\3", b"ID3\4", b"\xff\xfb"): f"an MP3 recording; {_TO_WAV}",
    (b"fLaC",): f"a FLAC recording; {_TO_WAV}",
    (b"OggS",): f"an Ogg recording; {_TO_WAV}",
    (b"Creative Voice File",): f"a VOC recording; {_TO_WAV}",
    (b"RZX!",): f"an RZX recording, {_NOT_READ}",
    (b"RIFX",): "a big-endian recording; save it as an ordinary (PCM) WAV file",
    (b"RIFF",): f"a video or a picture, {_NOT_READ}",
    (b"%PDF",): f"a PDF document, {_NOT_READ}",
    (b"{\\rtf", b"\xd0\xcf\x11\xe0"): f"a word processor's document, {_NOT_READ}",
    (b"\x1f\x8b",): "packed with gzip; unpack it first",
    (b"7z\xbc\xaf",): "packed with 7-Zip; unpack it first",
    (b"Rar!",): "packed with RAR; unpack it first",
    (b"<!DOCTYPE", b"<!doctype", b"<html"): f"a web page, {_NOT_READ}",
    (b"version https://git-lfs",): f"a Git LFS pointer, {_NOT_READ}",
}
_BY_ENDING = {
    (".p", ".81", ".p81"): "a ZX81 program; zxbasic runs the BASIC of the Spectrum",
    (".dsk",): _PLUS3_DISC,
    (".mgt",): f"a DISCiPLE or +D disc image; {_FROM_DISC}",
    (".mdr",): "a Microdrive cartridge; copy the program to a tape in an emulator",
    (".dck",): "a Timex cartridge; zxbasic runs the BASIC of the Spectrum",
}


def kind_by_content(data: bytes) -> str | None:
    """The end of a sentence that begins "this is"."""
    if data.startswith(b"FORM") and data[8:11] == b"AIF":
        return f"an AIFF recording; {_TO_WAV}"
    if data[4:11] == b"ftypM4A":
        return f"an M4A recording; {_TO_WAV}"
    return next((kind for signatures, kind in _BY_SIGNATURE.items() if data.startswith(signatures)), None)


def kind_by_name(file: str) -> str | None:
    """The same, for a file whose content has told nothing."""
    ending = os.path.splitext(file)[1].lower()
    return next((kind for endings, kind in _BY_ENDING.items() if ending in endings), None)
