// Moves the timeline's read-out from one item to another, for the keyboard.
/* global firstEndingAfter, itemNear */
/* exported timelineCursor */

function timelineCursor(capture, view, shownLines) {
    const { items } = capture;
    const span = () => view.time[1] - view.time[0];

    // Moves the read-out to the item, and pans if that is out of sight.
    function visit(call) {
        if (call !== undefined) {
            const isInSight = items.end[call] >= view.time[0] && items.start[call] <= view.time[1];
            const left = items.start[call] - span() / 2;
            view.adjust(isInSight ? { call } : { call, time: [left, left + span()] });
        }
    }

    // The middle of what is in sight of the item being read out, or else of the timeline.
    function focusTime() {
        const [from, to] = view.time;
        const [start, end] = [Math.max(from, items.start[view.call]), Math.min(to, items.end[view.call])];
        return start <= end ? (start + end) / 2 : (from + to) / 2;
    }

    function stepDown(direction) {
        const rows = shownLines().filter((line) => !line.isLabel);
        const [from, to] = view.time;
        const current = rows.indexOf(capture.rows[items.row[view.call]]);
        for (let place = current < 0 ? 0 : current + direction; place in rows; place += current < 0 ? 1 : direction) {
            const row = capture.itemsIn(rows[place].id);
            const call = [focusTime(), (from + to) / 2]
                .map((time) => itemNear(items, row, time, span()))
                .find((item) => items.end[item] >= from && items.start[item] <= to);
            if (call !== undefined) {
                return visit(call);
            }
        }
    }

    function stepAlong(direction) {
        if (view.call === undefined) {
            return stepDown(1);
        }
        const row = capture.itemsIn(items.row[view.call]);
        visit(row[row.indexOf(view.call, firstEndingAfter(items, row, items.end[view.call])) + direction]);
    }

    return { focusTime, stepDown, stepAlong };
}
