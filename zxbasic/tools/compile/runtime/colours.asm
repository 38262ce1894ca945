; Colours.

; Give report K, Invalid colour.
invalid_colour:
        rst ERROR_1
        defb $13
