"""The rules in plain English, made from the IR and the author's `explain` lines. `book.write_rulebook` is the way in.

`values`, `conditions` and `descriptions` word expressions; `steps` words statements; `prose` joins steps into
sentences; `entries`, `components` and `changes` gather them; `book` puts them in sections.
"""
