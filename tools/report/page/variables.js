// Each variable plotted over the capture's time.
/* global pointText, byId, element, count, counted, moment, ticks, themeColour, keepDrawn, drawTicks, pointerAt,
   explainOnHover, firstWhere */
/* exported showVariables */

function plotVariable(capture, view, variable) {
    const MARGIN = 18;
    const canvas = element("canvas", { role: "img", ariaLabel: `${capture.names[variable.name]} over time` });
    const marker = element("div", { className: "marker" });
    const points = (capture.values.get(variable.name) ?? []).filter(({ number }) => Number.isFinite(number));
    const extreme = (sign) =>
        points.reduce((best, point) => (sign * point.number > sign * best.number ? point : best), points[0]);
    const [low, high] = [extreme(-1), extreme(1)];
    const length = Math.max(1, capture.lastTime - capture.firstTime);
    const partOf = (time) => Math.max(0, Math.min(1, (time - capture.firstTime) / length));
    const timeAt = (x) => capture.firstTime + (x / canvas.clientWidth) * length;
    // Halves, because the difference of two doubles may be no double.
    const rise = (number) =>
        high.number > low.number ? (number / 2 - low.number / 2) / (high.number / 2 - low.number / 2) : 0.5;

    keepDrawn(canvas, (pen, width, height) => {
        const yOf = (number) => MARGIN + (1 - rise(number)) * (height - 3 * MARGIN);
        drawTicks(
            pen,
            ticks(capture.firstTime, capture.lastTime, width / 90),
            (time) => partOf(time) * width,
            height - 7,
        );
        if (points.length === 0) {
            return;
        }
        pen.fillStyle = themeColour("ink");
        pen.fillText(pointText(high), 3, yOf(high.number) - 9);
        pen.fillText(low === high ? "" : pointText(low), 3, yOf(low.number) + 10);
        // A value holds until the next. Each column of pixels covers the values that it had.
        pen.fillStyle = themeColour("accent");
        for (let x = Math.min(width - 1, Math.floor(partOf(points[0].time) * width)), next = 0; x < width; x++) {
            let least = points[Math.max(0, next - 1)].number;
            let most = least;
            for (; next < points.length && partOf(points[next].time) * width <= x + 1; next++) {
                [least, most] = [Math.min(least, points[next].number), Math.max(most, points[next].number)];
            }
            pen.fillRect(x, yOf(most) - 0.75, 1, yOf(least) - yOf(most) + 1.5);
        }
    });
    explainOnHover(canvas, (x) => {
        const point = points[firstWhere(0, points.length, (i) => points[i].time > timeAt(x + 1)) - 1];
        return point && [pointText(point), `at ${moment(point.time, length / 1e4)}`];
    });
    canvas.onclick = (event) => {
        const x = pointerAt(canvas, event)[0];
        const frame = view.frames?.during(timeAt(x));
        if (frame) {
            view.openFrame(frame);
        } else {
            view.showTime(timeAt(x - 5), timeAt(x + 5));
        }
        byId("timeline").focus();
    };
    view.watch(["thread", "frame", "time"], () => {
        const [left, right] = view.time.map(partOf);
        Object.assign(marker.style, { left: `${100 * left}%`, right: `${100 - 100 * right}%` });
    });
    const gaps = variable.count > points.length ? `; ${count(points.length)} are plotted` : "";
    return element(
        "div",
        {},
        element("h3", {}, capture.names[variable.name]),
        element(
            "p",
            { className: "quiet small" },
            `${counted(variable.count, "value")}, from ${variable.min} to ${variable.max}; ` +
                `the last is ${variable.last}${gaps}`,
        ),
        element("div", { className: "plot" }, marker, canvas),
    );
}

function showVariables(capture, view) {
    const PLOTS_AT_ONCE = 24;
    const waiting = [...capture.variables];
    const more = byId("more-variables");
    more.onclick = () => {
        byId("variables").append(
            ...waiting.splice(0, PLOTS_AT_ONCE).map((variable) => plotVariable(capture, view, variable)),
        );
        Object.assign(more, { hidden: waiting.length === 0, textContent: `Show more (${count(waiting.length)} left)` });
    };
    byId("variables-section").hidden = waiting.length === 0;
    more.onclick();
}
