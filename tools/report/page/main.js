// Unpacks the capture, and fills the page.
/* global View, readCapture, byId, element, count, counted, duration, hideTooltip, showFindings, showFrameTimes,
   showVerdict, showFramePanel, showFrameValues, showNamePanel, showTimeline, showVariables, showStatistics, showTree,
   showThreads, showSearch, onKeys, keepFocusInSight, scrollBackTo */

function showHeader(capture) {
    const more = capture.fileCount > 3 ? ` and ${count(capture.fileCount - 3)} more` : "";
    byId("title").textContent = capture.files.slice(0, 3).join(", ") + more;
    document.title = `${byId("title").textContent} - tprof`;
    byId("subtitle").textContent = [
        duration(capture.lastTime - capture.firstTime),
        counted(capture.threadCount, "thread"),
        ...["zone", "span", "mark"]
            .filter((noun) => capture.captured[noun] > 0)
            .map((noun) => counted(capture.captured[noun], noun)),
        ...(capture.originSeconds > 0 ? [`times count from ${count(capture.originSeconds)} s`] : []),
    ].join(" · ");
    byId("damaged").hidden = !capture.isDamaged;
}

// What the page lacks is found by comparing what it holds with what the capture had.
function showOmissions(capture) {
    const { captured, held, findings } = capture;
    const listed = [...capture.frameLists.values()].reduce((total, frames) => total + frames.count, 0);
    const fewer = ["zone", "span", "mark", "wait", "value"].filter((noun) => held[noun] < captured[noun]);
    const unplotted = [...capture.values.values()].reduce(
        (total, points) => total + points.filter(({ number }) => !Number.isFinite(number)).length,
        0,
    );
    const crowded = capture.windows.filter(({ shortest }) => shortest > 0).length;
    const sentences = [
        ...fewer.map((noun) => `The page has ${count(held[noun])} of ${counted(captured[noun], noun)}.`),
        capture.shortest > 0 &&
            `Outside ${counted(capture.windows.length, "window")} of time, ` +
                `it lacks calls shorter than ${duration(capture.shortest)}, ` +
                "and has only some marks and the extremes of the variables. The timeline shades those parts.",
        crowded > 0 &&
            `In ${counted(crowded, "window")} of time with too many calls, ` +
                "it lacks the shortest, and most marks and values.",
        listed < findings.count &&
            `The page has ${count(listed)} of ${count(findings.count)} frames: ` +
                "those in the windows, and the slowest of each stretch.",
        capture.isRounded && `On the timeline and in each frame, times are rounded down to ${duration(capture.unit)}.`,
        capture.cutTexts > 0 && `Very long names and marks are cut short, in ${counted(capture.cutTexts, "place")}.`,
        unplotted > 0 && `Values not plotted, being infinite or NaN: ${count(unplotted)}.`,
        ...capture.omissions,
    ].filter(Boolean);
    const all = sentences.length > 0 ? sentences : ["Nothing: every zone, span, mark and value is in this page."];
    byId("omissions").append(...all.map((sentence) => element("li", {}, sentence)));
}

function showFrames(capture, view) {
    if (view.frames) {
        showFindings(capture, view);
        showFrameTimes(capture, view);
        showVerdict(capture, view);
        showFrameValues(capture, view);
        return showFramePanel(capture, view);
    }
    byId("frames").hidden = byId("frame-buttons").hidden = true;
    byId("frame-title").textContent = "The whole capture";
    byId("verdict").textContent =
        "Nothing in it looks like a frame. To chart frames, make the report with --frame=NAME or --level=N.";
    return {};
}

function showPage(capture) {
    const view = new View(capture);
    byId("contents").hidden = false;
    showHeader(capture);
    onKeys(window, {
        ...showFrames(capture, view),
        ...showTimeline(capture, view),
        ...showSearch(capture, view),
        escape: () => view.go({ name: null, call: null }),
    });
    [showVariables, showStatistics, showTree, showThreads, showOmissions, showNamePanel].forEach((show) =>
        show(capture, view),
    );
    addEventListener("scroll", hideTooltip);
    keepFocusInSight();
    scrollBackTo(history.state);
}

readCapture()
    .then(showPage)
    .catch((error) => {
        Object.assign(byId("subtitle"), {
            className: "warning",
            textContent: `This page is damaged, or the browser is too old for it: ${error}`,
        });
        throw error;
    })
    .finally(() => document.querySelector("main").removeAttribute("aria-busy"));
