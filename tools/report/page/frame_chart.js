// The frame times as bars, side by side in order of time, with the spikes marked.
/* global data, count, duration, moment, threadLabel, themeColour, ticks, keepDrawn, pointerAt, explainOnHover,
   nearest */
/* exported frameChart, isSpike */

const isSpike = (frame) => data.frames.median > 0 && frame.duration > data.frames.spikeTime;

// Calls onPick with the bar that is clicked. Returns a function that highlights a frame.
function frameChart(canvas, bars, onPick) {
    const [LEFT, TOP, BOTTOM, REACH] = [56, 12, 18, 4];
    const tallest = Math.max(1, ...bars.map((bar) => bar.duration));
    const pitch = () => (canvas.clientWidth - LEFT) / bars.length;
    const middleOf = (bar) => LEFT + (bar.place + 0.5) * pitch();
    const heightOf = (ns) => ns / tallest * (canvas.clientHeight - TOP - BOTTOM);
    let chosen = null;

    function drawAxes(pen, width, floor) {
        const { step, values } = ticks(0, tallest, 4);
        pen.textAlign = "right";
        for (const ns of values) {
            pen.fillStyle = themeColour("line");
            pen.fillRect(LEFT, Math.round(floor - heightOf(ns)), width, 1);
            pen.fillStyle = themeColour("quiet");
            pen.fillText(moment(ns, step), LEFT - 6, floor - heightOf(ns));
        }
        pen.textAlign = "left";
        const stride = Math.ceil(130 / pitch());
        for (const bar of bars.filter(({ place }) => place % stride === 0 && (bars.length - place) * pitch() > 80)) {
            pen.fillText(moment(data.origin + bar.start, data.length / 50), LEFT + bar.place * pitch(), floor + 11);
        }
    }

    function drawBars(pen, floor, shown, colour, isMarked) {
        const width = Math.min(40, Math.max(isMarked ? 1.5 : 1, pitch() - (pitch() > 4 ? 1 : 0)));
        pen.fillStyle = themeColour(colour);
        for (const bar of shown) {
            const [x, height] = [middleOf(bar), Math.max(1, heightOf(bar.duration))];
            pen.fillRect(x - width / 2, floor - height, width, height);
            if (isMarked) {
                const y = floor - height - 3;
                pen.fill(new Path2D(`M${x} ${y} l-4 -6 h8 z`));
            }
        }
    }

    const redraw = keepDrawn(canvas, (pen, width, height) => {
        const floor = height - BOTTOM;
        drawAxes(pen, width, floor);
        if (chosen) {
            const span = Math.max(10, Math.min(48, pitch() + 8));
            pen.fillStyle = themeColour("wash");
            pen.fillRect(middleOf(chosen) - span / 2, 0, span, floor);
        }
        drawBars(pen, floor, bars.filter((bar) => !isSpike(bar)), "bar", false);
        drawBars(pen, floor, bars.filter(isSpike), "spike", true);
        if (chosen && !isSpike(chosen)) {
            drawBars(pen, floor, [chosen], "accent", true);
        }
    });

    // Where bars are thinner than a pointer can aim, it gets the tallest within reach.
    function barAt(x) {
        const near = pitch() < REACH ? bars.filter((bar) => Math.abs(middleOf(bar) - x) <= REACH) : [];
        return near.length > 0 ? nearest(near, (bar) => -bar.duration) : nearest(bars, (bar) => Math.abs(middleOf(bar) - x));
    }

    canvas.addEventListener("click", (event) => onPick(barAt(pointerAt(canvas, event)[0])));
    explainOnHover(canvas, (x) => {
        const bar = barAt(x);
        return [
            `Frame ${count(bar.number)}: ${duration(bar.duration)}`,
            `${threadLabel(bar.thread)}, at ${moment(data.origin + bar.start, bar.duration + 1)}`,
            ...(bar.frames > 1 ? [`The slowest of ${count(bar.frames)} frames`] : []),
        ];
    });
    return (frame) => {
        chosen = nearest(bars, (bar) => Math.abs(bar.start - frame.start) + (bar.thread !== frame.thread));
        redraw();
    };
}
