// Draws the timeline: an axis, a row of frames, and below them the lines that are scrolled into view.
/* global Kind, count, atLeast, ticks, themeColour, drawTicks, firstEndingAfter */
/* exported ROW, HEAD, drawTimeline */

const ROW = 20;
const HEAD = 2 * ROW;
const DIMMED = { bar: 0.22, label: 0.8 }; // opacities that leave a label a contrast of 4.5

// `chosenIn` gives a row's highlighted items, if any are to be.
function drawTimeline(pen, capture, view, lines, chosenIn) {
    const { clientWidth: width, clientHeight: height } = pen.canvas;
    const [from, to] = view.time;
    const xOf = (time) => Math.max(-2, Math.min(width + 2, ((time - from) / (to - from)) * width));
    const colours = Object.fromEntries(
        ["ink", "quiet", "line", "wash", "card", "spike", "accent"].map((name) => [name, themeColour(name)]),
    );
    const [{ items }, { frames, frame: open, call }] = [capture, view];

    // Calls draw(item, left, right, end of the room before the next item) about once a pixel at most.
    function forVisible(list, row, draw) {
        for (let place = firstEndingAfter(list, row, from); list.start[row[place]] <= to;) {
            const left = xOf(list.start[row[place]]);
            const right = Math.max(left + 1, xOf(list.end[row[place]]));
            const next = firstEndingAfter(list, row, from + (right / width) * (to - from), place + 1);
            draw(row[place], left, right, next < row.length ? xOf(list.start[row[next]]) : width);
            place = next;
        }
    }

    // Writes the first of the texts that fits, or else the start of the last.
    function drawLabel(texts, left, right, y, colour) {
        const [x, room] = [Math.max(0, left) + 5, Math.min(width, right) - Math.max(0, left) - 9];
        if (room > 22) {
            const all = texts();
            pen.fillStyle = colour;
            pen.fillText(
                all.find((text) => pen.measureText(text).width <= room) ?? `${all.at(-1).slice(0, room / 7 - 1)}…`,
                x,
                y + ROW / 2,
                room,
            );
        }
    }

    function drawBar(left, right, y, colour) {
        pen.fillStyle = colour;
        pen.fillRect(left, y, Math.max(1, right - left - 1), ROW - 1);
    }

    function drawItems({ kind }, row, y, isDimmed) {
        const opacity = isDimmed ? DIMMED : { bar: 1, label: 1 };
        forVisible(items, row, (item, left, right, roomEnd) => {
            const label = () => capture.labelOf(item);
            pen.globalAlpha = opacity.bar;
            if (kind === Kind.MARK || kind === Kind.DROPPED) {
                pen.fillStyle = kind === Kind.MARK ? colours.accent : colours.spike;
                pen.fill(new Path2D(`M${left} ${y + 4} l5 6 l-5 6 l-5 -6 z`));
                pen.globalAlpha = opacity.label;
                drawLabel(() => [label()], left + 3, roomEnd, y, colours.ink);
                return;
            }
            drawBar(left, right, y, kind === Kind.WAIT ? "#c3c8d2" : capture.colourOf(items.name[item]));
            // A stripe tells a span from a zone.
            if (kind === Kind.SPAN) {
                pen.fillStyle = colours.quiet;
                pen.fillRect(left, y + ROW - 3, Math.max(1, right - left - 1), 2);
            }
            pen.globalAlpha = opacity.label;
            drawLabel(
                () => [`${label()}  ${atLeast(items.end[item] - items.start[item], items.isCut[item])}`, label()],
                left,
                right,
                y,
                isDimmed ? colours.ink : "#161b26",
            );
        });
        pen.globalAlpha = 1;
    }

    function drawLine(line, y) {
        if (line.isLabel) {
            drawLabel(() => [capture.threadLabel(line.thread)], 0, width, y + 1, colours.ink);
            return;
        }
        drawItems(line, capture.itemsIn(line.id), y, chosenIn !== null);
        if (chosenIn) {
            drawItems(line, chosenIn(line.id), y, false);
        }
        if (items.row[call] === line.id) {
            const left = xOf(items.start[call]);
            Object.assign(pen, { strokeStyle: colours.ink, lineWidth: 2 });
            pen.strokeRect(left - 1, y, Math.max(3, xOf(items.end[call]) - left + 1), ROW - 1);
        }
    }

    function drawFrames() {
        forVisible(frames, frames.inOrder, (place, left) => {
            const frame = frames.at(place);
            const isOpen = place === open?.place;
            const right = xOf(frame.end);
            drawBar(left, right, ROW, isOpen ? colours.accent : colours.line);
            const texts = () => [
                `Frame ${count(frame.number)}  ${atLeast(frame.duration, frame.isCut)}`,
                count(frame.number),
                "",
            ];
            drawLabel(texts, left, right, ROW, isOpen ? colours.card : frame.isSpike ? colours.spike : colours.ink);
        });
    }

    // Shades the times of which the page has only the long calls.
    function drawUnkept() {
        pen.fillStyle = "#8883";
        let left = 0;
        for (const { start, end } of capture.shortest > 0 ? [...capture.windows, { start: Infinity }] : []) {
            pen.fillRect(left, HEAD, Math.max(0, xOf(start) - left), height);
            left = xOf(end);
        }
    }

    if (open) {
        pen.fillStyle = colours.wash;
        pen.fillRect(xOf(open.start), ROW, Math.max(2, xOf(open.end) - xOf(open.start)), height);
    }
    drawTicks(pen, ticks(Math.max(0, from), to, width / 90), xOf, ROW / 2);
    drawUnkept();
    if (frames) {
        drawFrames();
    }
    lines.forEach((line, place) => drawLine(line, HEAD + place * ROW));
}
