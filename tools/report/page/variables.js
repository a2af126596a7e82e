// Each variable plotted over the capture's time.
/* global pointText, byId, element, count, counted, moment, themeColour, firstWhere, shownCount, timePlot */
/* exported showVariables */

function plotVariable(capture, view, variable) {
    const MARGIN = 18;
    const canvas = element("canvas", { ariaLabel: `${capture.names[variable.name]} over time` });
    const marker = element("div", { className: "marker" });
    const points = (capture.values.get(variable.name) ?? []).filter(({ number }) => Number.isFinite(number));
    const extreme = (sign) =>
        points.reduce((best, point) => (sign * point.number > sign * best.number ? point : best), points[0]);
    const [low, high] = [extreme(-1), extreme(1)];
    const length = () => view.plots[1] - view.plots[0];
    const placeAfter = (time) => firstWhere(0, points.length, (i) => points[i].time > time);
    // Halves, because the difference of two doubles may be no double.
    const rise = (number) =>
        high.number > low.number ? (number / 2 - low.number / 2) / (high.number / 2 - low.number / 2) : 0.5;

    function draw(pen, width, height) {
        const yOf = (number) => MARGIN + (1 - rise(number)) * (height - 3 * MARGIN);
        if (points.length === 0) {
            return;
        }
        pen.fillStyle = themeColour("ink");
        pen.fillText(pointText(high), 3, yOf(high.number) - 9);
        pen.fillText(low === high ? "" : pointText(low), 3, yOf(low.number) + 10);
        // A value holds until the next. Each column of pixels covers the values that it had.
        pen.fillStyle = themeColour("accent");
        const [[from], step] = [view.plots, length() / width];
        for (let x = 0, next = placeAfter(from - 1); x < width; x++) {
            let least = points[Math.max(0, next - 1)].number;
            let most = least;
            for (; points[next]?.time <= Math.ceil(from + (x + 1) * step); next++) {
                [least, most] = [Math.min(least, points[next].number), Math.max(most, points[next].number)];
            }
            pen.fillRect(x, yOf(most) - 0.75, next > 0 ? 1 : 0, yOf(least) - yOf(most) + 1.5);
        }
    }

    function describe(time) {
        const point = points[placeAfter(time) - 1];
        return point && [pointText(point), `at ${moment(point.time, length() / 1e4)}`];
    }

    function open(time) {
        const frame = view.frames?.during(time);
        if (frame) {
            view.openFrame(frame);
        } else {
            view.showTime(time - length() / 100, time + length() / 100);
        }
        byId("timeline").focus();
    }

    timePlot(capture, view, canvas, { draw, describe, open });
    view.watch(["thread", "frame", "stretch", "time", "plots"], () => {
        const [left, right] = view.time.map((time) => (100 * (time - view.plots[0])) / length());
        marker.hidden = right < 0 || left > 100;
        Object.assign(marker.style, { left: `${Math.max(0, left)}%`, right: `${Math.max(0, 100 - right)}%` });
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
    const plots = [];
    byId("variables-section").hidden = capture.variables.length === 0;
    view.watch(["variables"], () => {
        const shown = shownCount(view, "variables", capture.variables.length, PLOTS_AT_ONCE, PLOTS_AT_ONCE);
        plots.push(...capture.variables.slice(plots.length, shown).map((each) => plotVariable(capture, view, each)));
        byId("variables").replaceChildren(...plots.slice(0, shown));
    });
}
