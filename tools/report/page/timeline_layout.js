// Which rows the timeline shows, and in what order. A line is a row, or a thread's label.
/* global itemNear */
/* exported timelineLayout */

// Returns a function that gives the lines. While the reader pans and zooms, a row that has come into view stays, so
// that the lines hold still.
function timelineLayout(capture, view) {
    let seen = new Set();

    return () => {
        seen = view.isAdjusting ? seen : new Set();
        const [from, to] = view.time;
        const { hidden, frame, frames, stretch } = view;
        // The frame's thread comes first, and then the one that ran its culprit.
        const leading = [frame && frames.verdictOf(frame).thread, (frame ?? stretch)?.thread];
        const isInSight = (row) =>
            itemNear(capture.items, capture.itemsIn(row.id), (from + to) / 2, (to - from) / 2) !== undefined;
        return capture.lanes
            .filter(({ thread }) => !hidden.has(thread))
            .sort((a, b) => leading.lastIndexOf(b.thread) - leading.lastIndexOf(a.thread))
            .flatMap(({ thread, rows }) => {
                const shown = rows.filter((row) => seen.has(row) || isInSight(row));
                shown.forEach((row) => seen.add(row));
                return shown.length > 0 ? [{ thread, isLabel: true }].concat(shown) : [];
            });
    };
}
