"""`#pace`, as it is read, and as the tools that rewrite a listing carry it."""

import pytest

from zxbasic import ListingError
from zxbasic.formats import read_listing
from zxbasic.source.lister import listing_text
from zxbasic.source.listing import read_typed
from zxbasic.tools.check import check
from zxbasic.tools.renumber.listing import renumber_listing
from zxbasic.tools.shrink import shrink


def test_a_pace_names_a_label_or_a_line():
    listing = read_listing("#pace @loop 12  # a note\n#pace 30 50\n10 CLS\n20 @loop: CLS\n30 GO TO @loop")
    assert (listing.paces, listing.warnings) == ({20: 12, 30: 50}, [])


@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        ("#pace @lop 12", 7, "there is no label @lop"),
        ("#pace @end 12", 7, "there is no line at @end"),
        ("  #pace 15 12", 9, "there is no line 15"),
        ("#pace @loop 0", 13, "a pace must be from 1 to 50 times a second"),
        ("#pace @loop 51", 13, "a pace must be from 1 to 50 times a second"),
        ("#pace 20 5", 7, "this line has a pace already"),
    ],
)
def test_a_mistake_is_refused_at_its_place(row, column, cause):
    with pytest.raises(ListingError, match=f"game.bas:3:{column}: .*{cause}"):
        read_listing(f"#pace 20 1\n10 @loop: CLS\n{row}\n20 GO TO @loop\n@end:", "game.bas")


@pytest.mark.parametrize("row", ["#pace @loop", "#pace 12", "#pace @loop 2.5", "#pase @loop 12"])
def test_a_near_miss_is_warned_of(row):
    listing = read_listing(f"{row}\n10 @loop: GO TO @loop")
    assert listing.paces == {}
    assert ["read as a comment" in each.message for each in listing.warnings] == [True]


def test_prose_is_only_a_comment():
    assert read_listing("#pace yourself, reader\n10 CLS").warnings == []


def test_it_is_skipped_among_typed_lines():
    assert "skipped #pace" in read_typed("#pace 10 5\n10 CLS").warnings[0].message


def test_a_label_that_only_a_pace_names_is_in_use(tmp_path):
    (tmp_path / "a.bas").write_text("#pace @step 12\n10 CLS\n20 @step: GO TO 10")
    assert list(check(tmp_path / "a.bas")) == []


def test_a_listed_program_keeps_its_paces():
    listing = read_listing("#pace @loop 12\nCLS\n@loop: GO TO @loop")
    assert read_listing(listing_text(listing, None)).paces == listing.paces == {12: 12}


def test_renumbering_moves_a_pace():
    text = "#pace 2 2\n#pace @a 3\n1 CLS\n2 CLS\n3 @a: GO TO 2\n"
    assert renumber_listing(text).text == "#pace 20 2\n#pace @a 3\n10 CLS\n20 CLS\n30 @a: GO TO 20\n"


@pytest.mark.parametrize(
    ("lines", "shrunk"),
    [
        ("10 CLS\n20 COPY\n30 GO TO 10", ["#pace 2 9", "1 CLS", "2 COPY : GO TO 1"]),
        ("10 CLS\n20 REM top\n30 COPY: GO TO 30", ["#pace 2 9", "1 CLS", "2 REM top", "3 COPY : GO TO 3"]),
        ("10 GO TO 10\n20 CLS", ["1 GO TO 1"]),
    ],
)
def test_shrinking_keeps_the_start_of_a_paced_line(lines, shrunk):
    text = listing_text(shrink(read_listing("#pace 20 9\n" + lines)).new, None)
    assert [row.strip() for row in text.splitlines()] == shrunk
