// What a name's calls cost along the capture: in each frame, or without frames in each stretch of time.
/* global Kind, byId, count, counted, duration, moment, themeColour, firstWhere, frameChart, timePlot */
/* exported plotOverFrames, plotOverTime */

// Leaves out the zones that are inside another of them.
function outermost({ items, rows }, calls) {
    const coveredUpTo = new Map();
    return calls.filter((call) => {
        const { thread, kind } = rows[items.row[call]];
        const isOuterZone = kind === Kind.ZONE && items.end[call] > (coveredUpTo.get(thread) ?? -Infinity);
        if (isOuterZone) {
            coveredUpTo.set(thread, items.end[call]);
        }
        return isOuterZone || kind === Kind.SPAN;
    });
}

// Returns a function that gives the time that the calls take between two times, over all threads.
function costOf(capture, calls) {
    const kept = new Uint32Array(outermost(capture, calls));
    const [starts, ends] = [capture.items.start, capture.items.end].map((times) =>
        new Float64Array(kept).map((call) => times[call]).sort(),
    );
    // The nth start and the nth end may be of different calls, but together they cover the same time.
    const totals = new Float64Array(kept.length + 1);
    starts.forEach((time, i) => {
        totals[i + 1] = totals[i] + ends[i] - time;
    });
    function costUpTo(time) {
        const ended = firstWhere(0, ends.length, (i) => ends[i] > time);
        let cost = totals[ended];
        for (let i = ended; starts[i] < time; i++) {
            cost += time - starts[i];
        }
        return cost;
    }
    return (start, end) => costUpTo(end) - costUpTo(start);
}

// Each `plot` function returns one that takes the calls to plot.
function plotOverFrames(capture, view, canvas) {
    let costs = [];
    const { redraw } = frameChart(canvas, view, {
        heights: () => costs,
        describe: (frame) => [
            `Frame ${count(frame.number)}`,
            `${duration(costs[frame.place])} in ${capture.names[view.name]}`,
        ],
        colour: () => capture.colourOf(view.name),
    });
    view.watch(["frame", "chart"], redraw);
    return (calls) => {
        const { frames } = view;
        const costIn = costOf(capture, calls);
        costs = frames.start.map((start, place) => costIn(start, frames.end[place]));
        // A cost from some of the calls would mislead.
        const { calls: total, min } = capture.figuresOf(view.name);
        const least = total > 0 ? min : 0;
        const lacksSome = (place) => capture.shortestKept(frames.start[place], frames.end[place]) > least;
        costs =
            capture.isThinned && calls.length !== total
                ? costs.map((cost, place) => (lacksSome(place) ? NaN : cost))
                : costs;
        redraw();
        const known = costs.filter((cost) => cost >= 0).length;
        byId("cost-caption").textContent =
            known < frames.total
                ? `Its time in the ${counted(known, "frame")} of which the page has all its calls`
                : "Its time in each frame, on all threads";
    };
}

function plotOverTime(capture, view, canvas) {
    const STRETCHES = 200;
    const length = () => (view.plots[1] - view.plots[0]) / STRETCHES;
    const stretch = (i) => [i, i + 1].map((edge) => view.plots[0] + edge * length());
    const stretchAt = (time) => stretch(Math.min(STRETCHES - 1, Math.floor((time - view.plots[0]) / length())));
    let [costIn, caveat] = [() => 0, ""];
    const redraw = timePlot(capture, view, canvas, {
        draw(pen, width, height) {
            const costs = Array.from({ length: STRETCHES }, (_, i) => costIn(...stretch(i)));
            const [pitch, tallest, floor] = [width / STRETCHES, Math.max(1, ...costs), height - 16];
            pen.fillStyle = capture.colourOf(view.name);
            costs.forEach((cost, i) =>
                pen.fillRect(i * pitch, floor, pitch, cost > 0 ? -Math.max(1, (cost / tallest) * (floor - 14)) : 0),
            );
            pen.fillStyle = themeColour("ink");
            pen.fillText(duration(tallest), 3, 6);
            byId("cost-caption").textContent = `Its time in each ${duration(length())}${caveat}`;
        },
        describe: (time) => [duration(costIn(...stretchAt(time))), `from ${moment(stretchAt(time)[0], length() / 10)}`],
        open: (time) => view.showTime(...stretchAt(time)),
    });
    return (calls) => {
        const isPartial = capture.isThinned && calls.length !== capture.figuresOf(view.name).calls;
        caveat = isPartial ? `, in only the ${counted(calls.length, "call")} that the page has` : "";
        costIn = costOf(capture, calls);
        redraw();
    };
}
