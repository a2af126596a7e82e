// What every part of the page uses. Names reach the page only as text nodes or canvas text, never as markup.
"use strict";
/* exported data, byId, element, count, duration, moment, real, nameText, threadLabel, nameColour, themeColour,
   ticks, keepDrawn, pointerAt, explainOnHover, nearest */

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

const count = (number) => number.toLocaleString("en-US");
const real = (number) => String(Number(number.toPrecision(7)));
const nameText = (name) => name || "(unnamed)";

function inUnit(ns, print) {
    const [size, unit] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]].find(([least]) => Math.abs(ns) >= least) ?? [1, "ns"];
    return `${size === 1 ? Math.round(ns) : print(ns / size)} ${unit}`;
}

const duration = (ns) => inUnit(ns, (number) => number.toFixed(2));

// A point in time, with as many digits as tell it from one that is `step` away.
function moment(ns, step) {
    const digits = Math.min(16, Math.max(1, Math.floor(Math.log10(Math.abs(ns) / step || 1)) + 2));
    return inUnit(ns, (number) => Number(number.toPrecision(digits)));
}

const threadNames = new Map(data.threads.map((thread) => [thread.index, thread.name]));
const threadLabel = (index) => threadNames.get(index) ? `${threadNames.get(index)} (thread ${index})` : `Thread ${index}`;

// Hues a golden angle apart, in order of first use, so that the names seen most are the least alike.
const hues = new Map(data.statistics.map(([name], rank) => [name, rank]));
function nameColour(name) {
    if (!hues.has(name)) {
        hues.set(name, hues.size);
    }
    return `hsl(${(215 + hues.get(name) * 137.5) % 360} 58% 74%)`;
}

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// Round numbers between two bounds, at most about `most` of them.
function ticks(low, high, most) {
    const rough = (high - low) / Math.max(1, most);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    const first = Math.ceil(low / step);
    const length = Math.max(0, Math.min(Math.floor(high / step) - first + 1 || 0, 2 * most));
    return { step, values: Array.from({ length }, (_, i) => (first + i) * step) };
}

// Calls draw(pen, width, height) now, and whenever the canvas's size or the theme changes. Returns a redraw.
function keepDrawn(canvas, draw) {
    function redraw() {
        const { clientWidth: width, clientHeight: height } = canvas;
        canvas.width = width * devicePixelRatio;
        canvas.height = height * devicePixelRatio;
        const pen = canvas.getContext("2d");
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.font = "11px system-ui, sans-serif";
        pen.textBaseline = "middle";
        draw(pen, width, height);
    }
    new ResizeObserver(redraw).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    return redraw;
}

function pointerAt(canvas, event) {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
}

// linesAt(x, y) gives the tooltip's lines, or nothing.
function explainOnHover(canvas, linesAt) {
    const tooltip = byId("tooltip");
    canvas.addEventListener("pointerleave", () => { tooltip.hidden = true; });
    canvas.addEventListener("pointermove", (event) => {
        const lines = linesAt(...pointerAt(canvas, event));
        tooltip.hidden = !lines;
        if (lines) {
            tooltip.replaceChildren(...lines.map((line) => element("div", {}, line)));
            tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20))}px`;
            tooltip.style.top = `${Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 8)}px`;
        }
    });
}

function nearest(items, distanceOf) {
    return items.reduce((best, item) => distanceOf(item) < distanceOf(best) ? item : best, items[0]);
}
