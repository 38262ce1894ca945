"""The Spectrum in a web page: this same package, run by Pyodide in a worker.

To make a page:
game        what a game page holds
pad         the keys that a gamepad presses for it
pages       the page as one file, from the sources in page/
poster      the picture that it shows while Python starts
bundle      the Python that goes into it
preparing   bytecode and a snapshot of Python's memory, for a quick start
npm         Pyodide, the Z80 and CodeMirror, fetched once
writer      writes a game page for `zxbasic convert`
playground  the playground's page, and its server

Inside the page:
site_hook   has the standard library compiled less often
bridge      all that page/worker.js calls
player      the front end, which is called once a frame
events      the browser's keys
saves       what SAVE writes, between visits; `missing_file` goes on from a LOAD that has found nothing

Inside the playground:
workbench        all that the playground asks of Python
project          a program and its files; `project_text` has their words, mistakes and places
project_files    a project from the user's files, and as a zip; `tape_programs` finds its way on a tape
project_graphics the graphics panel's figures, and the changes that drawing makes
editable_player  the player, with the lines that are typed on its screen
"""
