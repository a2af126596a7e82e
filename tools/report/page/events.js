// Turns the events that events.c packed into items, in rows, in a lane for each thread.
/* global sortIntoRows */
/* exported Kind, unpackEvents */

// As packed_kind in events.h. A zone's start is ZONE plus its name.
const Kind = { END: 0, THREAD: 1, CUT: 2, SPAN: 3, WAIT: 4, MARK: 5, DROPPED: 6, VALUE: 7, ZONE: 8 };

// The shortest text that reads back as the same 32-bit number.
function floatText(number) {
    const digits = [1, 2, 3, 4, 5, 6, 7, 8].find((tried) => Math.fround(Number(number.toPrecision(tried))) === number);
    return String(Number(number.toPrecision(digits ?? 9)));
}

// One variable's values, in order of time once they are sorted. They stay as bits, so that each is shown exactly.
class Values {
    static bits = new DataView(new ArrayBuffer(8));
    points = [];

    add(time, type, high, low) {
        this.points.push({ time, type, high, low, number: Number(Values.exact({ type, high, low })) });
    }

    // The types are numbered as value_type is.
    static exact({ type, high, low }) {
        Values.bits.setUint32(0, high);
        Values.bits.setUint32(4, low);
        return Values.bits[["getBigInt64", "getBigUint64", "getFloat32", "getFloat64"][type - 1]](type === 3 ? 4 : 0);
    }

    static text(point) {
        return (point.type === 3 ? floatText : String)(Values.exact(point));
    }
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

    function laneOf(thread) {
        return lanes.get(thread) ?? lanes.set(thread, { thread, rows: [], open: [], spans: [] }).get(thread);
    }

    // The rows of each kind are numbered by level, from 0.
    function rowOf(lane, kind, level) {
        return (lane.rows[kind] ??= [])[level] ??= rows.push({ id: rows.length, thread: lane.thread, kind, level }) - 1;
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
            (values.get(name) ?? values.set(name, new Values()).get(name))
                .add(time, details.number(), details.number(), details.number());
        } else {
            items.notes.set(add(rowOf(lane, kind, 0), time, time), kind === Kind.MARK ? texts.text(texts.number()) : details.number());
        }
    }

    // Spans overlap, so each takes a row that is free. Past the first few rows, only the one unused for longest is tried.
    function placeSpans(lane, kind) {
        const TRIED = 64;
        const ends = [];
        const later = [];
        let oldest = 0;
        for (const span of lane.spans.filter((one) => one.kind === kind).sort((a, b) => a.start - b.start || b.end - a.end)) {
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
    values.forEach(({ points }) => points.sort((a, b) => a.time - b.time));

    const rowOrder = [Kind.DROPPED, Kind.MARK, Kind.WAIT, Kind.ZONE, Kind.SPAN];
    return {
        items,
        values,
        rows,
        itemsIn: sortIntoRows(items, rows.length, () => true),
        lanes: [...lanes.values()].sort((a, b) => a.thread - b.thread)
            .map((each) => ({ thread: each.thread, rows: rowOrder.flatMap((kind) => each.rows[kind] ?? []).map((id) => rows[id]) }))
            .filter((each) => each.rows.length > 0),
    };
}
