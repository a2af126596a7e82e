// The values and marks of the open frame. Loops often record them just after a frame's zone, so a frame has all
// that come before the next one.
/* global Kind, pointText, byId, element, table, count, firstWhere */
/* exported showFrameValues */

// Whether the frame had started at that time. In its very first tick, the order of recording decides.
function hasStarted({ items }, frame, { time, nextItem }) {
    if (time !== frame.start) {
        return time > frame.start;
    }
    let zone = nextItem;
    while (items.start[zone - 1] === time) {
        zone--;
    }
    while (items.start[zone] === time && items.end[zone] !== frame.end) {
        zone++;
    }
    return zone < nextItem || items.start[zone] !== time;
}

// Returns a function that gives the frame's part of a list in order of time, as its first place and its end.
function partFinder(capture, { frames, frame }) {
    const next = frames.withNumber(frame.number + 1);
    const end = frame.number === frames.total ? Infinity : frame.end;
    return (length, pointAt) => [
        firstWhere(0, length, (i) => hasStarted(capture, frame, pointAt(i))),
        firstWhere(0, length, (i) => (next ? hasStarted(capture, next, pointAt(i)) : pointAt(i).time > end)),
    ];
}

function valueRows(capture, partOf) {
    return capture.variables.flatMap(({ name, min, max }) => {
        const points = capture.values.get(name) ?? [];
        const [first, end] = partOf(points.length, (i) => points[i]);
        return first < end ? [[capture.names[name], pointText(points[end - 1]), `${min} to ${max}`]] : [];
    });
}

function markRows(capture, partOf) {
    const counts = new Map();
    for (const { id } of capture.rows.filter(({ kind }) => kind === Kind.MARK)) {
        const row = capture.itemsIn(id);
        const part = partOf(row.length, (i) => ({ time: capture.items.start[row[i]], nextItem: row[i] }));
        for (const item of row.subarray(...part)) {
            counts.set(capture.labelOf(item), (counts.get(capture.labelOf(item)) ?? 0) + 1);
        }
    }
    return [...counts].map(([text, total]) => [text, count(total)]);
}

function shortTable(headings, rows) {
    const MOST = 12;
    const rest =
        rows.length > MOST ? [element("p", { className: "quiet small" }, `and ${count(rows.length - MOST)} more`)] : [];
    return rows.length > 0 ? [table(headings, rows.slice(0, MOST)), ...rest] : [];
}

// Nothing unless the page has all of the frame's events.
function showFrameValues(capture, view) {
    view.watch(["thread", "frame", "stretch"], () => {
        const { frame } = view;
        byId("frame-values").replaceChildren();
        if (frame && capture.shortestKept(frame.start, frame.end) === 0) {
            const partOf = partFinder(capture, view);
            byId("frame-values").append(
                ...shortTable(["Variable", "Until the next frame", "In the capture"], valueRows(capture, partOf)),
                ...shortTable(["Mark", "Until the next frame"], markRows(capture, partOf)),
            );
        }
    });
}
