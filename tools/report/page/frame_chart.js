// Charts with a bar for each frame, side by side in order of number. All of them zoom and pan together.
/* global byId, element, count, atLeast, duration, moment, ticks, themeColour, keepDrawn, drawTicks, explainOnHover,
   zoomable */
/* exported describeFrame, frameChart, showFrameTimes */

function describeFrame(capture, frame) {
    return [
        `Frame ${count(frame.number)}: ${atLeast(frame.duration, frame.isCut)}`,
        ...(frame.hasSlack ? [`Busy for ${duration(frame.busy)}`] : []),
        `${frame.isMissed ? "Missed. " : frame.isSpike ? "A spike. " : ""}Typical here: ${duration(frame.typical)}`,
        `${capture.threadLabel(frame.thread)}, from ${moment(frame.start, frame.duration / 100)}`,
    ];
}

// heights() gives a time, or NaN, for each place in the thread's frames; describe(frame) gives a tooltip.
// `showsTypical` adds the running median, the spikes, the slack and the budget. The scale suits ordinary bars, and
// taller ones are cut off.
function frameChart(canvas, view, { heights, describe, colour, showsTypical }) {
    const [LEFT, TOP, BOTTOM, REACH, HEADROOM, BUDGET_ROOM] = [56, showsTypical ? 22 : 12, 18, 4, 2.5, 1.5];
    const pitch = () => (canvas.clientWidth - LEFT) / (view.chart[1] - view.chart[0]);
    const xOf = (number) => LEFT + (number - view.chart[0] + 0.5) * pitch();
    let bars = [];

    // Frames that share a pixel make one bar, that of the tallest.
    function findBars() {
        const [
            {
                frames,
                chart: [from, to],
            },
            values,
            step,
        ] = [view, heights(), pitch()];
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

    function ordinaryHeight() {
        const { typical } = view.frames;
        const sorted = bars
            .map(({ value }) => value)
            .filter(Boolean)
            .sort((a, b) => a - b);
        return showsTypical
            ? Math.max(0, ...bars.map(({ place }) => typical[place]))
            : sorted[Math.floor(0.75 * sorted.length)];
    }

    function drawAxes(pen, width, height, ceiling, yOf) {
        const [from, to] = view.chart;
        drawTicks(
            pen,
            ticks(from, to - 1, width / 90).map(([number]) => [number, count(number)]),
            xOf,
            height - 7,
        );
        pen.textAlign = "right";
        for (const [ns, label] of ticks(0, ceiling, height / 32)) {
            pen.fillStyle = themeColour("line");
            pen.fillRect(LEFT, Math.round(yOf(ns)), width, 1);
            pen.fillStyle = themeColour("quiet");
            pen.fillText(label, LEFT - 6, yOf(ns));
        }
    }

    const redraw = keepDrawn(canvas, (pen, width, height) => {
        const { frames } = view;
        bars = findBars();
        const tallest = Math.max(1, ...bars.map((bar) => bar.value));
        const budget = showsTypical ? frames.budget : 0;
        const ceiling = Math.max(BUDGET_ROOM * budget, Math.min(tallest, HEADROOM * ordinaryHeight() || tallest));
        const yOf = (ns) => height - BOTTOM - Math.min(1, ns / ceiling) * (height - TOP - BOTTOM);
        drawAxes(pen, width, height, ceiling, yOf);

        const barWidth = Math.min(40, Math.max(1, Math.ceil(pitch()) - (pitch() > 4 ? 2 : 0)));
        const openX = xOf(view.frameNumber);
        pen.fillStyle = themeColour("marker");
        pen.fillRect(openX - barWidth / 2 - 4, 0, openX >= LEFT ? barWidth + 8 : 0, height - BOTTOM);
        const drawBar = (x, low, high) =>
            pen.fillRect(
                x - Math.floor(barWidth / 2),
                yOf(low),
                barWidth,
                high > 0 ? Math.min(-1, yOf(high) - yOf(low)) : 0,
            );
        const spikes = new Set(bars.filter(({ place }) => showsTypical && frames.is(place, "isSpike")));
        const missed = new Set([...spikes].filter(({ place }) => frames.is(place, "isMissed")));
        const usualPart = (bar) => (missed.has(bar) ? 0 : spikes.has(bar) ? frames.typical[bar.place] : bar.value);
        pen.fillStyle = themeColour("slack");
        bars.filter(({ place }) => showsTypical && frames.is(place, "hasSlack")).forEach(({ x, place }) =>
            drawBar(x, 0, frames.duration[place]),
        );
        pen.fillStyle = colour();
        bars.forEach((bar) => drawBar(bar.x, 0, usualPart(bar)));
        Object.assign(pen, { fillStyle: themeColour("spike"), textAlign: "center" });
        missed.forEach(({ x }) => pen.fillText("×", x + 0.5, TOP - 16));
        bars.filter(({ value }) => value > ceiling).forEach(({ x }) =>
            pen.fill(new Path2D(`M${x + 0.5} ${TOP - 9} l4 7 h-8 z`)),
        );
        // Paler where they would make a wall.
        pen.globalAlpha = spikes.size > width / 4 ? 0.35 : 1;
        spikes.forEach((bar) => drawBar(bar.x, usualPart(bar), bar.value));
        pen.globalAlpha = 1;
        if (showsTypical) {
            bars.forEach(({ x, place }) => pen.lineTo(x + 0.5, yOf(frames.typical[place])));
            Object.assign(pen, { strokeStyle: themeColour("ink"), lineWidth: 1.5, lineJoin: "round" });
            pen.stroke();
        }
        if (budget > 0) {
            pen.setLineDash([6, 4]);
            pen.stroke(new Path2D(`M${LEFT} ${yOf(budget)} H${width}`));
        }
    });

    // Where bars are thinner than a pointer can aim, it gets the tallest within reach.
    function frameAt(x) {
        const near = bars.filter((bar) => Math.abs(bar.x - x) <= Math.max(REACH, pitch() / 2));
        const score = (bar) => (pitch() < REACH / 2 ? bar.value : -Math.abs(bar.x - x));
        return view.frames.at(near.sort((a, b) => score(b) - score(a))[0]?.place);
    }

    function openTallest() {
        const [tallest] = [...bars].sort((a, b) => b.value - a.value);
        return tallest && view.openFrame(view.frames.at(tallest.place));
    }

    const { zoom } = zoomable(canvas, {
        get: () => view.chart,
        set: (chart) => view.adjust({ chart }),
        limits: () => [1, view.frames.total + 1],
        leastSpan: 5,
        centre: () => view.frameNumber + 0.5,
        margin: LEFT,
        onClick: (x) => frameAt(x) && view.openFrame(frameAt(x)),
        keys: { enter: openTallest },
    });
    explainOnHover(canvas, (x) => frameAt(x) && describe(frameAt(x)));
    return { redraw, zoom };
}

function showFrameTimes(capture, view) {
    const { redraw, zoom } = frameChart(byId("frame-chart"), view, {
        heights: () => view.frames.busy,
        describe: (frame) => describeFrame(capture, frame),
        colour: () => themeColour("bar"),
        showsTypical: true,
    });
    view.watch(["thread", "frame", "stretch", "chart"], redraw);

    byId("chart-in").onclick = () => zoom(4);
    byId("chart-out").onclick = () => zoom(1 / 4);
    byId("chart-all").onclick = () => view.go({ chart: null });

    const choice = byId("frame-thread");
    capture.frameLists.forEach((_, thread) =>
        choice.append(element("option", { value: thread }, capture.threadLabel(thread))),
    );
    choice.hidden = capture.frameLists.size < 2;
    choice.onchange = () => view.openFrame(capture.frameLists.get(Number(choice.value)).at(0));
    view.watch(["thread"], () => {
        choice.value = view.frames.thread;
        byId("budget-help").hidden = view.frames.budget === 0;
        byId("budget").textContent = duration(view.frames.budget);
    });
}
