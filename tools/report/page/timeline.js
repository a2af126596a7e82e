// The timeline over the whole capture, for the pointer and the keyboard. It draws only the lines in view, so it takes
// any number of threads and levels.
/* global Kind, ROW, HEAD, byId, count, counted, duration, atLeast, moment, keepDrawn, pointerAt, hideTooltip,
   explainOnHover, zoomable, itemNear, sortIntoRows, timelineLayout, timelineCursor, drawTimeline, describeFrame */
/* exported showTimeline */

function describeItem(capture, item) {
    const { items } = capture;
    const { thread, kind, level } = capture.rows[items.row[item]];
    const length = items.end[item] - items.start[item];
    const start = moment(items.start[item], Math.max(capture.unit, Math.min(1000, length / 10)));
    const where =
        { [Kind.ZONE]: `, level ${count(level + 1)}`, [Kind.SPAN]: ", a span", [Kind.MARK]: ", a mark" }[kind] ?? "";
    return [
        capture.labelOf(item),
        items.notes.has(item) ? `at ${start}` : `${atLeast(length, items.isCut[item])}, from ${start}`,
        capture.threadLabel(thread) + where,
    ];
}

// The chosen name's calls, and what the search finds unless that name is one of them. Null if there is neither.
function highlightedRows(capture, view) {
    const { name, matches } = view;
    const showsFound = view.isSearching && (name === undefined || !matches(view.nameText));
    if (name === undefined && !showsFound) {
        return null;
    }
    const { items, rows } = capture;
    const isChosen = capture.names.map((text, number) => number === name || (showsFound && matches(text)));
    return sortIntoRows(items, rows.length, (item) =>
        capture.isCall(item) ? isChosen[items.name[item]] : showsFound && matches(capture.labelOf(item)),
    );
}

// Returns what the keys for zooming do, which work anywhere on the page.
function showTimeline(capture, view) {
    const TALLEST = 8e6; // browsers limit an element's height
    const CULPRIT_LINES = 4;
    const [scroller, canvas] = [byId("timeline"), byId("timeline-canvas")];
    const { items } = capture;
    const layout = timelineLayout(capture, view);
    let [lines, chosenIn] = [[], null];

    const span = () => view.time[1] - view.time[0];
    const timeAt = (x) => view.time[0] + (x / canvas.clientWidth) * span();
    const lineRoom = () => Math.floor((canvas.clientHeight - HEAD) / ROW);
    const pixelsALine = () =>
        Math.max(1, scroller.scrollHeight - scroller.clientHeight) / Math.max(1, lines.length - lineRoom());
    const topLine = () => Math.round(scroller.scrollTop / pixelsALine());

    // The first is always a label, so that the reader knows the thread.
    function linesInView() {
        return lines
            .slice(topLine(), topLine() + lineRoom() + 1)
            .map((line, i) => (i > 0 ? line : { thread: line.thread, isLabel: true }));
    }

    const redraw = keepDrawn(canvas, (pen) => drawTimeline(pen, capture, view, linesInView(), chosenIn));

    function layOut() {
        lines = layout();
        scroller.style.setProperty("--height", `${Math.min(TALLEST, HEAD + ROW * Math.max(2, lines.length))}px`);
        const { hidden } = view;
        const unhidden = capture.lanes.filter(({ thread }) => !hidden.has(thread)).length;
        const idle = unhidden - lines.filter((line) => line.isLabel).length;
        byId("timeline-idle").textContent = idle > 0 ? `${counted(idle, "thread")} with nothing here.` : "";
        byId("all-hidden").hidden = unhidden > 0 || hidden.size === 0;
        redraw();
    }

    // Past the zones around the frame, if those would fill half of the timeline, and on to the culprit's thread.
    function scrollToFrame() {
        const { frame } = view;
        const isAround = (item) => items.start[item] < frame.start && items.end[item] > frame.end;
        const around = lines.filter(
            ({ thread, kind, id }) =>
                thread === frame?.thread &&
                kind === Kind.ZONE &&
                isAround(itemNear(items, capture.itemsIn(id), frame.start, 0)),
        );
        const top = around.length > lineRoom() / 2 ? lines.indexOf(around.at(-1)) - 1 : 0;
        const { thread } = frame ? view.frames.verdictOf(frame) : {};
        const culprit = lines.findIndex((line) => line.thread === thread);
        scroller.scrollTop = pixelsALine() * Math.max(top, culprit > 0 ? culprit + CULPRIT_LINES - lineRoom() : 0);
    }

    function readOut() {
        byId("readout").textContent = view.call === undefined ? "" : describeItem(capture, view.call).join(" · ");
        const place = lines.indexOf(capture.rows[items.row[view.call]]);
        if (place >= 0) {
            scroller.scrollTop = pixelsALine() * Math.max(place - lineRoom() + 1, Math.min(topLine(), place - 1));
        }
        redraw();
    }

    function itemAt(x, y) {
        const line = linesInView()[Math.floor((y - HEAD) / ROW)];
        return line && !line.isLabel
            ? itemNear(items, capture.itemsIn(line.id), timeAt(x), (4 * span()) / canvas.clientWidth)
            : undefined;
    }

    const frameAt = (x, y) => (y >= ROW && y < HEAD ? view.frames?.during(timeAt(x)) : undefined);
    const nameOf = (item) => (item !== undefined && capture.isCall(item) ? capture.names[items.name[item]] : null);

    function fit(item) {
        view.showTime(items.start[item], items.end[item]);
        readOut();
    }

    const { focusTime, stepDown, stepAlong } = timelineCursor(capture, view, () => lines);
    const showAll = () => view.showTime(capture.firstTime, capture.lastTime);
    const margin = 0.05 * (capture.lastTime - capture.firstTime) + 50;
    const { zoom, pan } = zoomable(canvas, {
        get: () => view.time,
        set: (time) => view.adjust({ time }),
        limits: () => [capture.firstTime - margin, capture.lastTime + margin],
        leastSpan: 20,
        centre: focusTime,
        onClick(x, y) {
            const [frame, call] = [frameAt(x, y), itemAt(x, y)];
            return frame ? view.openFrame(frame) : view.go({ call, name: nameOf(call) });
        },
        focusable: scroller,
        keys: {
            arrowleft: (event) => (event.shiftKey ? stepAlong(-1) : pan(-0.2)),
            arrowright: (event) => (event.shiftKey ? stepAlong(1) : pan(0.2)),
            arrowup: () => stepDown(-1),
            arrowdown: () => stepDown(1),
            enter: () => view.go({ name: nameOf(view.call) }),
            f: () => view.call === undefined || fit(view.call),
            home: showAll,
        },
    });
    scroller.addEventListener("scroll", () => {
        hideTooltip();
        redraw();
    });
    // The first of the two clicks chose the call.
    canvas.addEventListener("dblclick", (event) => {
        return view.call === undefined ? zoom(2, pointerAt(canvas, event)[0] / canvas.clientWidth) : fit(view.call);
    });
    explainOnHover(canvas, (x, y) => {
        const [frame, item] = [frameAt(x, y), itemAt(x, y)];
        return frame ? describeFrame(capture, frame) : item !== undefined && describeItem(capture, item);
    });
    byId("zoom-in").onclick = () => zoom(2);
    byId("zoom-out").onclick = () => zoom(0.5);
    byId("whole-capture").onclick = showAll;

    view.watch(["name", "search"], () => {
        chosenIn = highlightedRows(capture, view);
        redraw();
    });
    view.watch(["thread", "frame", "stretch", "time", "hide"], layOut);
    view.watch(["thread", "frame", "stretch"], scrollToFrame);
    view.watch(["call"], readOut);
    view.watch(["thread", "frame", "stretch", "time"], () => {
        const least = capture.shortestKept(...view.time);
        const rounding = capture.isRounded ? `Times are rounded down to ${duration(capture.unit)}.` : "";
        byId("timeline-lacks").textContent =
            least > 0 ? `Calls shorter than ${duration(least)} are left out here.` : rounding;
    });
    const [zoomIn, zoomOut] = [byId("zoom-in").onclick, byId("zoom-out").onclick];
    return { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: () => view.go({ time: null }) };
}
