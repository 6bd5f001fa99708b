"""Makes training cases by planting flaws in real functions.

    python3 -m training.planted CASES.jsonl... --repos CORPUS --out FOLDER --count 3000 --seed 1

Each case is a short history in which one commit creates a flaw and the last one repairs it. `sources` reads files from
the repositories that the case files name, and `parse` cuts them into functions and statements. `code` holds a few of
those functions as a small project, and prints it. `flaws` gives some statements three versions (safe, flawed and
fixed) and a clock that says which is shown; `planter` has the tools for that. The inducing commit and the fix each
move that clock on. All other commits come from `harmless`, whose edits apply to the hidden versions too, so they can
rename, move or rewrite the flawed lines but cannot change which commit is to blame. `history` puts the commits in
order and gives them authors, dates and messages, and `store` writes them to one bare repository. What differs between
languages is in `languages`, and `text` has the patterns that read and reword a statement. The code parses, but is not
meant to compile.
"""
