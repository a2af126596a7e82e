// Zones over time: a lane for each thread and a row for each level, with zoom, pan and tooltips.
/* global data, duration, moment, nameText, threadLabel, nameColour, themeColour, ticks, keepDrawn, pointerAt,
   explainOnHover */
/* exported timeline, unpackZones */

function unpackZones(packed) {
    const names = [];
    return packed.map(([name, thread, level, start, length, isCut]) => {
        if (typeof name === "string") {
            names.push(name);
        }
        return { name: typeof name === "string" ? name : names[name], thread, level, start, length, isCut };
    });
}

function timeline(canvas) {
    const [AXIS, LABEL, ROW, MOST_ROWS, MOST_LANES] = [22, 20, 20, 40, 64];
    let home = { start: 0, duration: 1 };
    let [from, span] = [0, 1];
    let lanes = [];
    const xOf = (time) => (time - from) / span * canvas.clientWidth;
    const timeAt = (x) => from + x / canvas.clientWidth * span;
    const yOf = (lane, zone) => lane.top + LABEL + (zone.level - lane.firstLevel) * ROW;

    // The frame's own thread comes first. Returns how many zones found no room, as a canvas cannot be any height.
    function layOut(zones) {
        const byThread = new Map(home.thread === undefined ? [] : [[home.thread, []]]);
        for (const zone of zones.toSorted((a, b) => a.thread - b.thread || a.start - b.start)) {
            (byThread.get(zone.thread) ?? byThread.set(zone.thread, []).get(zone.thread)).push(zone);
        }
        let top = AXIS;
        lanes = [];
        for (const [thread, own] of byThread) {
            const firstLevel = own.reduce((least, zone) => Math.min(least, zone.level), Infinity);
            const shown = own.filter((zone) => zone.level < firstLevel + MOST_ROWS);
            if (shown.length > 0 && lanes.length < MOST_LANES && top < 6000) {
                lanes.push({ thread, top, firstLevel, zones: shown });
                top += LABEL + ROW * shown.reduce((most, zone) => Math.max(most, zone.level - firstLevel + 1), 1) + 4;
            }
        }
        canvas.style.height = `${top}px`;
        return lanes.reduce((left, lane) => left - lane.zones.length, zones.length);
    }

    function drawAxis(pen, width, height) {
        pen.fillStyle = themeColour("wash");
        pen.fillRect(0, 0, Math.max(0, xOf(home.start)), height);
        pen.fillRect(Math.max(0, xOf(home.start + home.duration)), 0, width, height);
        const { step, values } = ticks(from - home.start, from + span - home.start, width / 110);
        for (const ns of values) {
            const x = Math.round(xOf(home.start + ns));
            pen.fillStyle = themeColour("line");
            pen.fillRect(x, 0, 1, height);
            pen.fillStyle = themeColour("quiet");
            const label = moment(ns, step);
            if (x + 4 + pen.measureText(label).width <= width) {
                pen.fillText(label, x + 4, AXIS / 2);
            }
        }
    }

    function drawLabel(pen, zone, left, room, y) {
        const name = nameText(zone.name);
        const label = [`${name}  ${duration(zone.length)}`, name].find((text) => pen.measureText(text).width <= room);
        pen.fillStyle = "#161b26";
        pen.fillText(label ?? `${name.slice(0, Math.floor(room / 7) - 1)}…`, left, y + ROW / 2, room);
    }

    function drawLane(pen, lane, width) {
        pen.fillStyle = themeColour("ink");
        pen.fillText(threadLabel(lane.thread), 4, lane.top + LABEL / 2 + 1);
        const drawnUpTo = [];
        for (const zone of lane.zones) {
            const [left, right] = [Math.max(-1, xOf(zone.start)), Math.min(width + 1, xOf(zone.start + zone.length))];
            const row = zone.level - lane.firstLevel;
            if (right < 0 || left > width || right <= drawnUpTo[row]) {
                continue;
            }
            drawnUpTo[row] = Math.max(right, left + 1);
            pen.fillStyle = nameColour(zone.name);
            pen.fillRect(left, yOf(lane, zone), Math.max(1, right - left - 1), ROW - 1);
            if (right - left > 32) {
                drawLabel(pen, zone, left + 5, right - left - 10, yOf(lane, zone));
            }
        }
    }

    const redraw = keepDrawn(canvas, (pen, width, height) => {
        drawAxis(pen, width, height);
        lanes.forEach((lane) => drawLane(pen, lane, width));
    });

    function view(start, length) {
        const reach = Math.max(home.duration, 100);
        span = Math.min(Math.max(length, 10), 1.5 * reach);
        from = Math.min(Math.max(start, home.start - reach / 4), home.start + 1.25 * reach - span);
        canvas.dataset.span = span;
        redraw();
    }

    const fit = (start, length) => view(start - 0.02 * Math.max(length, 100), 1.04 * Math.max(length, 100));
    const reset = () => fit(home.start, home.duration);

    function zoom(factor, x = canvas.clientWidth / 2) {
        const length = Math.max(10, span / factor);
        view(timeAt(x) - length * x / canvas.clientWidth, length);
    }

    function zoneAt(x, y) {
        const lane = lanes.findLast(({ top }) => top <= y);
        const row = lane?.zones.filter((zone) => yOf(lane, zone) <= y && y < yOf(lane, zone) + ROW) ?? [];
        const hit = (slack) => row.find((zone) => xOf(zone.start) - slack <= x && x <= xOf(zone.start + zone.length) + slack);
        return hit(0) ?? hit(2);
    }

    canvas.addEventListener("wheel", (event) => {
        const before = span;
        zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(0.3, Math.abs(event.deltaY) / 200)), pointerAt(canvas, event)[0]);
        // At the limit of zoom the wheel scrolls the page again.
        if (span !== before) {
            event.preventDefault();
        }
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
        if (canvas.hasPointerCapture(event.pointerId)) {
            view(timeAt(-event.movementX), span);
        }
    });
    canvas.addEventListener("dblclick", (event) => {
        const zone = zoneAt(...pointerAt(canvas, event));
        return zone ? fit(zone.start, zone.length) : reset();
    });
    explainOnHover(canvas, (x, y) => {
        const zone = zoneAt(x, y);
        return zone && [
            nameText(zone.name),
            `${zone.isCut ? "At least " : ""}${duration(zone.length)}, from ${moment(data.origin + zone.start, 100)}`,
            `${threadLabel(zone.thread)}, level ${zone.level}`,
        ];
    });

    // Shows the zones that touch the frame. Returns how many found no room.
    function show(frame, zones) {
        home = frame;
        const end = frame.start + frame.duration;
        const unshown = layOut(zones.filter((zone) => zone.start <= end && zone.start + zone.length >= frame.start));
        reset();
        return unshown;
    }

    return { show, zoom, reset };
}
