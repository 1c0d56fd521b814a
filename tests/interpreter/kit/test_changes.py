"""`changes` prints what the base's box lacks, and no more."""

from collections import Counter

import rulesrun
from support.printed import printed, read_pdf, words_on_parts


def changes(base, lines):
    return read_pdf(rulesrun.kit(rulesrun.loads(f'variant "Mine" of "{base}"\n{lines}\n'), changes=True).pdf)


def test_a_moved_chute_takes_two_stickers_and_the_house_rules():
    pages = printed("snakes_48", changes=True)
    text = " ".join(words_on_parts(pages))
    assert len(pages) == 2 and "2 stickers" in pages[0].text
    assert all(each in text for each in ("no chute", "chute to 26", "space 47", "space 48", "House rules"))
    assert "pawn" not in pages[0].text and "ordinary die" not in pages[0].text


def test_only_the_extra_copies_of_a_card_are_printed():
    pages = changes("forest", "set traps to 11")
    counted = Counter(line for page in pages[1:] for line in page.lines)
    assert [counted[label] for label in ("trap", "plain", "magic lantern", "dwarf")] == [3, 0, 0, 0]
    assert "opaque sleeves" in " ".join(pages[0].words)


def test_a_new_mark_a_new_piece_and_a_changed_die_are_printed():
    pages = changes(
        "snakes", "pieces ghost\nextend die d6: 6\nchange board:\n    marks: star\n    mark 7, 26, 33 with star"
    )
    listed = " ".join(pages[0].words)
    assert all(each in listed for each in ("3 stickers", "Ghost, page", "Spinner for the die"))


def test_a_spinner_is_not_new_because_another_joins_it():
    listed = " ".join(printed("snow_white_fair_wheels", changes=True)[0].words)
    assert "Dwarf wheel" in listed and "pinner" not in listed and "Mirror" not in listed


def test_a_board_with_other_spaces_is_printed_whole():
    pages = printed("forest_small", changes=True)
    assert "Board" in [page.caption for page in pages] and "sticker" not in pages[0].text
