// What a name's calls cost along the capture: in each frame, or without frames in each stretch of time.
/* global Kind, count, counted, duration, moment, ticks, themeColour, keepDrawn, drawTicks, explainOnHover, firstWhere,
   frameChart */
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

// The time that the calls take within each stretch, over all threads.
function costIn(capture, calls, { start, end }) {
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
    return start.map((time, i) => costUpTo(end[i]) - costUpTo(time));
}

// Each `plot` function returns one that takes the calls to plot, and returns the plot's caption.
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
        costs = costIn(capture, calls, frames);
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
        return known < frames.total
            ? `Its time in the ${counted(known, "frame")} of which the page has all its calls`
            : "Its time in each frame, on all threads";
    };
}

function plotOverTime(capture, view, canvas) {
    const STRETCHES = 200;
    const length = Math.max(1, capture.lastTime - capture.firstTime) / STRETCHES;
    const start = new Float64Array(STRETCHES).map((_, i) => capture.firstTime + i * length);
    const stretches = { start, end: start.map((time) => time + length) };
    const stretchAt = (x) => Math.min(STRETCHES - 1, Math.floor((x / canvas.clientWidth) * STRETCHES));
    let costs = [];
    const redraw = keepDrawn(canvas, (pen, width, height) => {
        const [pitch, tallest, floor] = [width / STRETCHES, Math.max(1, ...costs), height - 16];
        drawTicks(
            pen,
            ticks(capture.firstTime, capture.lastTime, width / 90),
            (time) => ((time - start[0]) / length) * pitch,
            height - 7,
        );
        pen.fillStyle = capture.colourOf(view.name);
        costs.forEach((cost, i) =>
            pen.fillRect(i * pitch, floor, pitch, cost > 0 ? -Math.max(1, (cost / tallest) * (floor - 14)) : 0),
        );
        pen.fillStyle = themeColour("ink");
        pen.fillText(duration(tallest), 3, 6);
    });
    explainOnHover(canvas, (x) => [duration(costs[stretchAt(x)]), `from ${moment(start[stretchAt(x)], length / 10)}`]);
    canvas.onclick = ({ offsetX }) => view.showTime(start[stretchAt(offsetX)], stretches.end[stretchAt(offsetX)]);
    return (calls) => {
        costs = costIn(capture, calls, stretches);
        redraw();
        const isPartial = capture.isThinned && calls.length !== capture.figuresOf(view.name).calls;
        const caveat = isPartial ? `, in only the ${counted(calls.length, "call")} that the page has` : "";
        return `Its time in each ${duration(length)}${caveat}`;
    };
}
