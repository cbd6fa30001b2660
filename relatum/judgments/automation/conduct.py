"""Signs of automation in how a rater worked: their timing, and what their browser reported."""

from collections.abc import Mapping, Sequence

import numpy as np

from relatum.judgments.screening import Flag
from relatum.judgments.signs import BROWSER, TIMING

MIN_TIMES = 15
MAX_RATIO = 1.25
"""Of the times' ninth decile to their first."""
MIN_GAP = 0.25
"""In seconds. Closer arrivals follow the network's pace, and say nothing of the rater's."""


def regular_timing(reported: Sequence[float], arrivals: Sequence[float]) -> Flag | None:
    """Flag times that hardly vary. Both are in seconds: by the browser, and by the server's clock.

    Answers that waited out a lost connection arrive evenly, and faster than they were given. So the
    arrivals count only where they keep the pace that the browser reports, if it reports one.
    """
    gaps, clocks = np.diff(np.sort(arrivals)), {"took": np.array(reported)}
    pace = np.median(reported) if len(reported) else 0
    if len(gaps) and np.median(gaps) >= max(MIN_GAP, 0.8 * pace):
        clocks["arrived at intervals of"] = gaps
    for verb, times in clocks.items():
        if len(times) >= MIN_TIMES:
            low, high = np.quantile(times, [0.1, 0.9])
            if high <= MAX_RATIO * low:
                within = np.count_nonzero((times >= low) & (times <= high))
                span = " to ".join(dict.fromkeys([f"{low:.2f}", f"{high:.2f}"]))
                return Flag(TIMING, f"{within:,} of {len(times):,} answers {verb} {span} s.")
    return None


def automated_browser(report: Mapping[str, bool | None], *, is_usual: bool) -> Flag | None:
    """An empty `report` was due, and not sent. That is a sign only where sending one `is_usual`."""
    reasons = {
        "The browser reported that a program controls it.": report.get("automated"),
        "No real key press, click or touch came while rating.": report.get("real_input") is False,
        "Finished without the report that the rating page sends.": is_usual and not report,
    }
    found = " ".join(reason for reason, holds in reasons.items() if holds)
    return Flag(BROWSER, found) if found else None
