"""The reader of dwell.h."""

import header

TEXT = """
/* ---- A heading ----
 * It is about no one function. */

#define DWELL_PLAIN 1
#define DWELL_SAID 2 /* a * b */

/* Two lines,
 * for two functions. */
DWELL_API dwell_status dwell_first(const int64_t* extents,
                                   int32_t rank);
DWELL_API dwell_status dwell_second(void);

DWELL_API dwell_status dwell_third(char *text);
"""


def test_declarations_are_read():
    read = header.parse(TEXT)
    assert read.constants == {"DWELL_PLAIN": "1", "DWELL_SAID": "2"}
    assert list(map(str, read.functions.values())) == [
        "dwell_status dwell_first(const int64_t* extents, int32_t rank)",
        "dwell_status dwell_second(void)",
        "dwell_status dwell_third(char* text)",
    ]


def test_a_comment_goes_with_what_it_is_about():
    said = "Two lines, for two functions."
    assert header.parse(TEXT).comments == {"DWELL_SAID": "a * b", "dwell_first": said, "dwell_second": said}
