; The keyboard. The ROM's own routines read it, so that emulators and add-ons which watch them still work.

; INKEY$. Sets carry and gives a code in A, or gives no carry for the empty string. Changes BC, DE and HL.
read_inkey:
        call KEY_SCAN
        jr z,.one_key
        or a                    ; too many keys are down
        ret
.one_key:
        call K_TEST
        ret nc                  ; there is none, or only a shift
        ld e,a
        ld c,0                  ; as MODE: neither extended nor graphics
        ld d,%00001000          ; as FLAGS: letters, not keywords
        call K_DECODE
        scf
        ret
