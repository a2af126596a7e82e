// The open frame: its variables and marks, and the ways to another.
/* global Kind, pointText, byId, element, link, table, count, atLeast, firstWhere, firstEndingAfter */
/* exported showFramePanel */

// Each is a name and what it came to in the frame.
function valuesIn(capture, frame) {
    return capture.variables.flatMap(({ name, min, max }) => {
        const points = capture.values.get(name) ?? [];
        const last = points[firstWhere(0, points.length, (i) => points[i].time >= frame.end) - 1];
        return last?.time >= frame.start ? [[capture.names[name], pointText(last), `${min} to ${max}`]] : [];
    });
}

function marksIn(capture, frame) {
    const counts = new Map();
    for (const { id } of capture.rows.filter(({ kind }) => kind === Kind.MARK)) {
        const row = capture.itemsIn(id);
        const [first, end] = [frame.start, frame.end].map((time) => firstEndingAfter(capture.items, row, time));
        for (const item of row.subarray(first, end)) {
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
function valueTables(capture, frame) {
    if (!frame || capture.shortestKept(frame.start, frame.end) > 0) {
        return [];
    }
    return [
        ...shortTable(["Variable", "In this frame", "In the capture"], valuesIn(capture, frame)),
        ...shortTable(["Mark", "In this frame"], marksIn(capture, frame)),
    ];
}

function frameTitle({ frames, frame, frameNumber: number }) {
    if (frame) {
        return `Frame ${count(number)} took ${atLeast(frame.duration, frame.isCut)}`;
    }
    const exists = number >= 1 && number <= frames.total;
    return exists ? `Frame ${count(number)} is not in this page` : `There is no frame ${count(number)}`;
}

// Says so if Previous or Next passes over frames.
function skipping({ frames, frame }) {
    return Object.entries({ Previous: -1, Next: 1 }).flatMap(([button, step]) => {
        const other = frame && frames.at(frame.place + step);
        return other && other.number !== frame.number + step
            ? [`Frame ${count(frame.number + step)} is not in this page: ${button} opens ${count(other.number)}. `]
            : [];
    });
}

// Says what the page lacks of this frame, and offers the nearest frames that it has in detail.
function lacking(capture, view) {
    const { frames, frame, frameNumber: number } = view;
    if (number < 1 || number > frames.total) {
        return [`The frames run from 1 to ${count(frames.total)}.`];
    }
    const isHeld = (place) =>
        capture.windows.some(({ start, end }) => start <= frames.start[place] && end >= frames.end[place]);
    if (frame && (capture.shortest === 0 || isHeld(frame.place))) {
        return [];
    }
    const nearest = [-1, 1]
        .map((step) => {
            let place = frames.placeOf(number + Math.max(0, step)) + Math.min(0, step);
            while (place in frames.number && capture.shortest > 0 && !isHeld(place)) {
                place += step;
            }
            return frames.at(place);
        })
        .filter(Boolean)
        .flatMap((other) => [link(`Open frame ${count(other.number)}`, () => view.openFrame(other)), " "]);
    const [start, end] = view.frameTime.map((ns) => `${BigInt(capture.originSeconds) * 10n ** 9n + BigInt(ns)}ns`);
    return [
        "The capture is too large for one page, which has only the longest calls here. For all, make a report with ",
        element("code", {}, `--start=${start} --end=${end}`),
        nearest.length > 0 ? ". The nearest in detail: " : ". ",
        ...nearest,
    ];
}

// Returns what the keys that change the frame do.
function showFramePanel(capture, view) {
    const previous = () => view.frames.at(view.frames.placeOf(view.frameNumber) - 1);
    const next = () => view.frames.at(view.frames.placeOf(view.frameNumber + 1));
    const opener = (target) => () => target() && view.openFrame(target());
    const keys = { p: opener(previous), n: opener(next), w: opener(() => capture.worst[0]) };
    byId("previous").onclick = keys.p;
    byId("next").onclick = keys.n;
    byId("to-worst").onclick = keys.w;
    byId("frame-number").onkeydown = ({ key, target }) => {
        const digits = target.value.replace(/[\s,#]/g, "");
        if (key === "Enter" && /^\d{1,15}$/.test(digits)) {
            view.openFrame({ thread: view.frames.thread, number: Number(digits) });
        }
    };

    view.watch(["thread", "frame"], () => {
        const { frame, frameNumber: number } = view;
        byId("frame-title").textContent = frameTitle(view);
        byId("frame-number").value = number;
        byId("previous").disabled = !previous();
        byId("next").disabled = !next();
        byId("frame-lacks").replaceChildren(...lacking(capture, view), ...skipping(view));
        byId("frame-values").replaceChildren(...valueTables(capture, frame));
    });
    return keys;
}
