"""Reading tables as people really save them.

A file goes through four stages:

1. `reader` finds its cells, as they were written: a RawTable.
2. `columns` reads each column as numbers or as labels: a Sheet.
3. `guesses` decides what each column is for, unless the user has: a Reading.
4. `building` makes the Table that a network learns.

Rows to be answered leave after the first stage, for `matching`. Importing `reader` loads pandas, so that
is done on first use.
"""
