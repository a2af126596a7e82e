// What the charts and the timeline share: drawing, tooltips, and the gestures that zoom and pan.
/* global byId, element, onKeys */
/* exported themeColour, keepDrawn, drawTicks, pointerAt, hideTooltip, explainOnHover, zoomable */

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// Calls draw(pen, width, height) whenever the canvas's size or the theme changes. Returns a redraw.
function keepDrawn(canvas, draw) {
    function redraw() {
        const { clientWidth: width, clientHeight: height } = canvas;
        canvas.width = width * devicePixelRatio;
        canvas.height = height * devicePixelRatio;
        const pen = canvas.getContext("2d");
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.font = "11px system-ui, sans-serif";
        pen.textBaseline = "middle";
        if (width > 0) {
            draw(pen, width, height);
        }
    }
    new ResizeObserver(redraw).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    return redraw;
}

// A line down the canvas for each [value, label], with the label beside it at the height y, if there is room.
function drawTicks(pen, labels, xOf, y) {
    for (const [value, label] of labels) {
        const x = xOf(value);
        pen.fillStyle = themeColour("line");
        pen.fillRect(Math.round(x), 0, 1, pen.canvas.clientHeight);
        pen.fillStyle = themeColour("quiet");
        if (x + 4 + pen.measureText(label).width <= pen.canvas.clientWidth) {
            pen.fillText(label, x + 4, y);
        }
    }
}

function pointerAt(canvas, event) {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
}

function hideTooltip() {
    byId("tooltip").hidden = true;
}

// linesAt(x, y) gives the tooltip's lines, or nothing.
function explainOnHover(canvas, linesAt) {
    const tooltip = byId("tooltip");
    canvas.addEventListener("pointerleave", hideTooltip);
    canvas.addEventListener("pointermove", (event) => {
        const lines = event.buttons === 0 && linesAt(...pointerAt(canvas, event));
        tooltip.hidden = !lines;
        if (lines) {
            tooltip.replaceChildren(...lines.map((line) => element("div", {}, line)));
            const left = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20);
            tooltip.style.left = `${Math.max(0, left)}px`;
            tooltip.style.top = `${Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 8)}px`;
        }
    });
}

// The canvas shows the range get() from `margin` pixels on. Gestures and keys set() it, within limits(). Keys zoom on
// centre() if that is in sight, and `keys` are further ones. The wheel alone is left to scroll. Returns its moves.
function zoomable(canvas, { get, set, limits, leastSpan, centre, margin = 0, onClick, keys, focusable = canvas }) {
    const DRAG_PIXELS = 4;
    const width = () => canvas.clientWidth - margin;
    const span = () => get()[1] - get()[0];
    let press = null;

    function move(from, length) {
        const [least, most] = limits();
        const start = Math.max(least, Math.min(from, most - length));
        set([start, start + length]);
    }

    function centrePart() {
        const part = (centre() - get()[0]) / span();
        return part >= 0 && part <= 1 ? part : 0.5;
    }

    function zoom(factor, part = centrePart()) {
        const length = Math.min(limits()[1] - limits()[0], Math.max(leastSpan, span() / factor));
        move(get()[0] + part * (span() - length), length);
    }

    const pan = (part) => move(get()[0] + part * span(), span());

    Object.assign(focusable, { tabIndex: 0, role: "application" });
    onKeys(focusable, {
        arrowleft: () => pan(-0.2),
        arrowright: () => pan(0.2),
        "+": () => zoom(2),
        "=": () => zoom(2),
        "-": () => zoom(0.5),
        home: () => set(limits()),
        ...keys,
    });
    canvas.addEventListener(
        "wheel",
        (event) => {
            if (event.ctrlKey || event.metaKey) {
                const factor = Math.exp(-Math.sign(event.deltaY) * Math.min(0.4, Math.abs(event.deltaY) / 60));
                zoom(factor, (pointerAt(canvas, event)[0] - margin) / width());
            } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
                pan((event.deltaX || event.deltaY) / width());
            } else {
                return;
            }
            event.preventDefault();
        },
        { passive: false },
    );
    canvas.addEventListener("pointerdown", (event) => {
        press = { x: event.clientX, from: get()[0], isDrag: false };
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
        if (
            canvas.hasPointerCapture(event.pointerId) &&
            (press.isDrag ||= Math.abs(event.clientX - press.x) > DRAG_PIXELS)
        ) {
            move(press.from - ((event.clientX - press.x) / width()) * span(), span());
        }
    });
    canvas.addEventListener("click", (event) => {
        if (!press?.isDrag && event.detail < 2) {
            onClick(...pointerAt(canvas, event));
        }
    });
    return { zoom, pan };
}
