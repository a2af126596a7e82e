// Plots over the capture's time. All of them zoom and pan together.
/* global ticks, keepDrawn, drawTicks, explainOnHover, zoomable */
/* exported timePlot */

// Calls draw(pen, width, height). describe(time) gives a tooltip, and open(time) takes a click. Returns a redraw.
function timePlot(capture, view, canvas, { draw, describe, open }) {
    const span = () => view.plots[1] - view.plots[0];
    const timeAt = (x) => view.plots[0] + (x / canvas.clientWidth) * span();
    const redraw = keepDrawn(canvas, (pen, width, height) => {
        const xOf = (time) => ((time - view.plots[0]) / span()) * width;
        drawTicks(pen, ticks(...view.plots, width / 90), xOf, height - 7);
        draw(pen, width, height);
    });
    zoomable(canvas, {
        get: () => view.plots,
        set: (plots) => view.adjust({ plots }),
        limits: () => capture.wholeTime,
        leastSpan: 200,
        centre: () => (view.time[0] + view.time[1]) / 2,
        onClick: (x) => open(timeAt(x)),
        keys: { enter: () => open(view.plots[0] + span() / 2) },
    });
    explainOnHover(canvas, (x) => describe(timeAt(x + 1)));
    view.watch(["plots"], redraw);
    return redraw;
}
