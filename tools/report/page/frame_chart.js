// Charts with a bar for each frame, side by side in order of number. All of them zoom and pan together.
/* global byId, element, count, atLeast, duration, moment, ticks, themeColour, keepDrawn, drawTicks, explainOnHover,
   zoomable */
/* exported describeFrame, frameChart, showFrameTimes */

function describeFrame(capture, frame) {
    return [`Frame ${count(frame.number)}: ${atLeast(frame.duration, frame.isCut)}`,
        `${frame.isSpike ? "A spike. " : ""}Typical here: ${duration(frame.typical)}`,
        `${capture.threadLabel(frame.thread)}, from ${moment(frame.start, frame.duration / 100)}`];
}

// heights() gives a time, or NaN, for each place in the thread's frames; describe(frame) gives a tooltip.
// With `showsTypical`, the scale follows the running median, and taller bars are cut off.
function frameChart(canvas, view, { heights, describe, colour, showsTypical }) {
    const [LEFT, TOP, BOTTOM, REACH, HEADROOM] = [56, 12, 18, 4, 2.5];
    const pitch = () => (canvas.clientWidth - LEFT) / (view.chart[1] - view.chart[0]);
    let bars = [];

    // Frames that share a pixel make one bar, that of the tallest.
    function findBars() {
        const [{ frames, chart: [from, to] }, values, step] = [view, heights(), pitch()];
        const found = [];
        for (let place = frames.placeOf(from), end = frames.placeOf(to); place < end; place++) {
            const x = Math.floor(LEFT + (frames.number[place] - from + 0.5) * step);
            const last = found.at(-1);
            const value = values[place];
            if (last?.x === x && value > last.value) {
                Object.assign(last, { place, value });
            } else if (last?.x !== x && value >= 0) {
                found.push({ x, place, value });
            }
        }
        return found;
    }

    function drawAxes(pen, width, height, ceiling, yOf) {
        const [from, to] = view.chart;
        const numbers = ticks(from, to - 1, width / 100).values;
        drawTicks(pen, numbers.map((number) => [LEFT + (number - from + 0.5) * pitch(), count(number)]), height - 7);
        const { step, values } = ticks(0, ceiling, height / 36);
        pen.textAlign = "right";
        for (const ns of values) {
            pen.fillStyle = themeColour("line");
            pen.fillRect(LEFT, Math.round(yOf(ns)), width, 1);
            pen.fillStyle = themeColour("quiet");
            pen.fillText(moment(ns, step), LEFT - 6, yOf(ns));
        }
    }

    const redraw = keepDrawn(canvas, (pen, width, height) => {
        const { frames } = view;
        bars = findBars();
        const tallest = Math.max(1, ...bars.map((bar) => bar.value));
        const typical = showsTypical ? Math.max(0, ...bars.map((bar) => frames.typical[bar.place])) : 0;
        const ceiling = Math.min(tallest, HEADROOM * typical || tallest);
        const yOf = (ns) => height - BOTTOM - Math.min(1, ns / ceiling) * (height - TOP - BOTTOM);
        drawAxes(pen, width, height, ceiling, yOf);

        const barWidth = Math.min(40, Math.max(1, Math.ceil(pitch()) - (pitch() > 4 ? 2 : 0)));
        const openX = LEFT + (view.frameNumber - view.chart[0] + 0.5) * pitch();
        pen.fillStyle = themeColour("marker");
        pen.fillRect(openX - barWidth / 2 - 4, 0, openX >= LEFT ? barWidth + 8 : 0, height - BOTTOM);
        const [usual, spike] = [colour(), themeColour("spike")];
        for (const { x, place, value } of bars) {
            pen.fillStyle = showsTypical && frames.isSpike(place) ? spike : usual;
            pen.fillRect(x - Math.floor(barWidth / 2), yOf(value), barWidth, value > 0 ? Math.max(1, yOf(0) - yOf(value)) : 0);
            if (value > ceiling) {
                pen.fill(new Path2D(`M${x + 0.5} ${TOP - 9} l4 7 h-8 z`));
            }
        }
        if (showsTypical) {
            bars.forEach(({ x, place }) => pen.lineTo(x + 0.5, yOf(frames.typical[place])));
            Object.assign(pen, { strokeStyle: themeColour("ink"), lineWidth: 1.5, lineJoin: "round" });
            pen.stroke();
        }
    });

    // Where bars are thinner than a pointer can aim, it gets the tallest within reach.
    function frameAt(x) {
        const near = bars.filter((bar) => Math.abs(bar.x - x) <= Math.max(REACH, pitch() / 2));
        const score = (bar) => pitch() < REACH / 2 ? bar.value : -Math.abs(bar.x - x);
        return view.frames.at(near.sort((a, b) => score(b) - score(a))[0]?.place);
    }

    const { zoom } = zoomable(canvas, {
        get: () => view.chart,
        set: (chart) => view.adjust({ chart }),
        limits: () => [1, view.frames.total + 1],
        leastSpan: 5,
        margin: LEFT,
        onClick: (x) => frameAt(x) && view.openFrame(frameAt(x)),
    });
    explainOnHover(canvas, (x) => frameAt(x) && describe(frameAt(x)));
    return { redraw, zoom };
}

function showFrameTimes(capture, view) {
    const { redraw, zoom } = frameChart(byId("frame-chart"), view, {
        heights: () => view.frames.duration,
        describe: (frame) => describeFrame(capture, frame),
        colour: () => themeColour("bar"),
        showsTypical: true,
    });
    view.watch(["thread", "frame", "chart"], redraw);

    // The buttons zoom on the open frame, if it is in sight.
    function zoomOnFrame(factor) {
        const part = (view.frameNumber + 0.5 - view.chart[0]) / (view.chart[1] - view.chart[0]);
        zoom(factor, part >= 0 && part <= 1 ? part : 0.5);
    }
    byId("chart-in").onclick = () => zoomOnFrame(4);
    byId("chart-out").onclick = () => zoomOnFrame(1 / 4);
    byId("chart-all").onclick = () => view.go({ chart: null });

    const choice = byId("frame-thread");
    capture.frameLists.forEach((_, thread) => choice.append(element("option", { value: thread }, capture.threadLabel(thread))));
    choice.hidden = capture.frameLists.size < 2;
    choice.onchange = () => view.openFrame(capture.frameLists.get(Number(choice.value)).at(0));
    view.watch(["thread"], () => { choice.value = view.frames.thread; });
}
