// Each variable plotted over the capture's time.
/* global data, byId, element, count, moment, real, nameText, themeColour, keepDrawn, explainOnHover, nearest */
/* exported showVariables */

// Returns a function that highlights a frame's time.
function plotVariable(variable) {
    const [LEFT, MARGIN, BOTTOM] = [64, 7, 16];
    const canvas = element("canvas", { role: "img", ariaLabel: `${variable.name} over time` });
    byId("variables").append(element("div", {},
        element("h3", {}, nameText(variable.name)),
        element("p", { className: "quiet small" },
            `${count(variable.count)} values, from ${variable.min} to ${variable.max}; the last is ${variable.last}`),
        canvas));

    const points = variable.points.map(([time, max, min = max]) => ({ time, min, max }));
    const [low, high] = [Math.min(...points.map(({ min }) => min)), Math.max(...points.map(({ max }) => max))];
    const xOf = (time) => LEFT + time / (data.length || 1) * (canvas.clientWidth - LEFT - 2);
    // Halves, because the difference of two doubles may be no double.
    const part = (value) => high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
    const yOf = (value) => MARGIN + (1 - part(value)) * (canvas.clientHeight - 2 * MARGIN - BOTTOM);
    let chosen = null;

    function drawAxes(pen, width, height) {
        pen.textAlign = "right";
        for (const value of points.length > 0 ? new Set([low, high]) : []) {
            pen.fillStyle = themeColour("line");
            pen.fillRect(LEFT, Math.round(yOf(value)), width, 1);
            pen.fillStyle = themeColour("quiet");
            pen.fillText(real(Number(value.toPrecision(4))), LEFT - 6, yOf(value), LEFT - 6);
        }
        pen.fillText(moment(data.origin + data.length, data.length / 50 + 1), width, height - 7);
        pen.textAlign = "left";
        pen.fillText(moment(data.origin, data.length / 50 + 1), LEFT, height - 7);
    }

    const redraw = keepDrawn(canvas, (pen, width, height) => {
        drawAxes(pen, width, height);
        if (chosen) {
            pen.fillStyle = themeColour("wash");
            pen.fillRect(xOf(chosen.start) - 2, 0, xOf(chosen.duration) - LEFT + 4, height - BOTTOM);
        }
        // A value holds until the next one.
        points.forEach((point, i) => {
            pen.lineTo(xOf(point.time), yOf((points[i - 1] ?? point).min));
            pen.lineTo(xOf(point.time), yOf(point.max));
            pen.lineTo(xOf(point.time), yOf(point.min));
            if (i === points.length - 1) {
                pen.arc(xOf(point.time), yOf(point.min), 1, 0, 2 * Math.PI);
            }
        });
        Object.assign(pen, { strokeStyle: themeColour("accent"), lineWidth: 1.5, lineJoin: "round" });
        pen.stroke();
    });
    explainOnHover(canvas, (x) => {
        const point = nearest(points, ({ time }) => Math.abs(xOf(time) - x));
        return point && [point.min < point.max ? `${real(point.min)} to ${real(point.max)}` : real(point.max),
            `at ${moment(data.origin + point.time, data.length / 1000 + 1)}`];
    });
    return (frame) => {
        chosen = frame;
        redraw();
    };
}

function showVariables() {
    byId("variables-section").hidden = data.variables.length === 0;
    const highlighters = data.variables.map(plotVariable);
    return (frame) => highlighters.forEach((highlight) => highlight(frame));
}
