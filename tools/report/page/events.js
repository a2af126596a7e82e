// Turns the events that events.c packed into items, in rows, in a lane for each thread.
/* global sortIntoRows, readPoint */
/* exported Kind, unpackEvents */

// As packed_kind in events.h. A zone's start is ZONE plus its name.
const Kind = { END: 0, THREAD: 1, CUT: 2, SPAN: 3, WAIT: 4, MARK: 5, DROPPED: 6, VALUE: 7, ZONE: 8 };

function entryOf(map, key, makeNew) {
    return map.get(key) ?? map.set(key, makeNew()).get(key);
}

function unpackEvents({ kinds, gaps, details, texts }, { held, baseTime, unit }) {
    const itemCount = held.zone + held.span + held.wait + held.mark + held.drop;
    const items = {
        count: 0,
        start: new Float64Array(itemCount),
        end: new Float64Array(itemCount),
        name: new Uint32Array(itemCount),
        row: new Uint32Array(itemCount),
        isCut: new Uint8Array(itemCount),
        notes: new Map(), // a mark's text, or how many events were dropped
    };
    const rows = [];
    const lanes = new Map();
    const values = new Map();

    const laneOf = (thread) => entryOf(lanes, thread, () => ({ thread, rows: [], open: [], spans: [] }));

    // The rows of each kind are numbered by level, from 0.
    function rowOf(lane, kind, level) {
        const levels = (lane.rows[kind] ??= []);
        if (level === levels.length) {
            levels.push(rows.length);
            rows.push({ id: rows.length, thread: lane.thread, kind, level });
        }
        return levels[level];
    }

    function add(row, start, end, name = 0, isCut = 0) {
        const item = items.count++;
        items.row[item] = row;
        items.start[item] = start;
        items.end[item] = end;
        items.name[item] = name;
        items.isCut[item] = isCut;
        return item;
    }

    function addRare(lane, kind, time, isCut) {
        if (kind === Kind.SPAN || kind === Kind.WAIT) {
            lane.spans.push({ kind, name: details.number(), start: time - unit * details.number(), end: time, isCut });
        } else if (kind === Kind.VALUE) {
            const name = details.number();
            entryOf(values, name, () => []).push(readPoint(details, time, items.count));
        } else {
            const note = kind === Kind.MARK ? texts.text(texts.number()) : details.number();
            items.notes.set(add(rowOf(lane, kind, 0), time, time), note);
        }
    }

    // Each span takes a free row. Past the first few rows, only the one unused for longest is tried.
    function placeSpans(lane, kind) {
        const TRIED = 64;
        const ends = [];
        const later = [];
        let oldest = 0;
        const spans = lane.spans.filter((span) => span.kind === kind);
        for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
            let level = 0;
            while (level < TRIED && ends[level] > span.start) {
                level++;
            }
            if (level === TRIED) {
                level = ends[later[oldest]] <= span.start ? later[oldest++] : ends.length;
                later.push(level);
            }
            ends[level] = span.end;
            add(rowOf(lane, kind, level), span.start, span.end, span.name, span.isCut);
        }
    }

    let [lane, time, isCut] = [null, baseTime, 0];
    for (let left = held.event; left > 0;) {
        const kind = kinds.number();
        if (kind === Kind.THREAD) {
            lane = laneOf(details.number());
            time += unit * details.signed();
        } else if (kind === Kind.CUT) {
            isCut = 1;
        } else {
            time += unit * gaps.number();
            if (kind === Kind.END) {
                const item = lane.open.pop();
                items.end[item] = time;
                items.isCut[item] |= isCut;
            } else if (kind >= Kind.ZONE) {
                lane.open.push(add(rowOf(lane, Kind.ZONE, lane.open.length), time, time, kind - Kind.ZONE, isCut));
            } else {
                addRare(lane, kind, time, isCut);
            }
            isCut = 0;
            left--;
        }
    }
    for (const each of lanes.values()) {
        [Kind.SPAN, Kind.WAIT].forEach((kind) => placeSpans(each, kind));
    }
    values.forEach((points) => points.sort((a, b) => a.time - b.time));

    const rowOrder = [Kind.DROPPED, Kind.MARK, Kind.WAIT, Kind.ZONE, Kind.SPAN];
    return {
        items,
        values,
        rows,
        itemsIn: sortIntoRows(items, rows.length, () => true),
        lanes: [...lanes.values()]
            .sort((a, b) => a.thread - b.thread)
            .map((each) => ({
                thread: each.thread,
                rows: rowOrder.flatMap((kind) => each.rows[kind] ?? []).map((id) => rows[id]),
            }))
            .filter((each) => each.rows.length > 0),
    };
}
