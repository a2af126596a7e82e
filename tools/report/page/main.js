// Fills the page, and keeps its parts on the chosen frame.
/* global data, byId, element, count, duration, moment, nameText, threadLabel, nearest, frameChart, isSpike, timeline,
   unpackZones, showStatistics, showTree, showThreads, showFrameTables, showVariables */

const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const zonesView = timeline(byId("timeline"));
const timelines = data.timelines.map(({ zones, lacksBelow }) => ({ zones: unpackZones(zones), lacksBelow }));
const keys = new Map([
    ["+", () => zonesView.zoom(1.5)], ["=", () => zonesView.zoom(1.5)], ["-", () => zonesView.zoom(1 / 1.5)],
    ["0", zonesView.reset]]);

function showHeader() {
    const more = data.fileCount > 3 ? ` and ${count(data.fileCount - 3)} more` : "";
    byId("title").textContent = data.files.slice(0, 3).join(", ") + more;
    document.title = `${byId("title").textContent} - tprof`;
    byId("subtitle").textContent =
        [duration(data.length), counted(data.threadCount, "thread"), counted(data.zoneCount, "zone")].join(" · ");
    byId("damaged").hidden = !data.isDamaged;
    const omissions = data.omissions.length > 0 ? data.omissions : ["Nothing: every zone and value is in this page."];
    byId("omissions").append(...omissions.map((sentence) => element("li", {}, sentence)));
}

function showFigures({ count: total, median, p99, spikeCount, spikeTime, worst }) {
    const figures = [["Frames", count(total)], ["Median", duration(median)], ["99th percentile", duration(p99)],
        ["Worst", duration(worst[0].duration), isSpike(worst[0])], ["Spikes", count(spikeCount), spikeCount > 0]];
    byId("figures").append(...figures.map(([label, text, isBad]) =>
        element("div", {}, element("dt", {}, label), element("dd", { className: isBad ? "spike" : "" }, text))));
    byId("spike-rule").append(element("span", { className: "spike" }, "▼"), ` marks a spike: over ${duration(spikeTime)}`);
}

function showTimeline(frame, { zones, lacksBelow }) {
    const unshown = zonesView.show(frame, zones);
    byId("timeline-lacks").textContent = [
        lacksBelow > 0 ? `Zones shorter than ${duration(lacksBelow)} may be left out.` : "",
        unshown > 0 ? `No room for ${counted(unshown, "zone")} in deep levels or further threads.` : ""].join(" ");
}

function verdict(frame) {
    const { median } = data.frames;
    const parts = [`${threadLabel(frame.thread)}, at ${moment(data.origin + frame.start, frame.duration / 10 + 1)}. `];
    if (frame.isCut) {
        parts.push("Part of this frame lies outside the capture. ");
    }
    if (median > 0) {
        parts.push(`${(frame.duration / median).toFixed(1)} times the median. `);
    }
    const [culprit] = frame.grown ?? [];
    if (culprit) {
        const calls = culprit.calls === culprit.typicalCalls ? "" :
            `, in ${counted(culprit.calls, "call")} against ${count(culprit.typicalCalls)}`;
        parts.push(element("b", {}, nameText(culprit.name)), ` took ${duration(culprit.growth)} more than is typical${calls}.`);
    }
    return parts;
}

// Those that have a timeline, in order of time.
function framesToVisit(bars) {
    const keyOf = (frame) => `${frame.thread} ${frame.number}`;
    const worst = data.frames.worst.map((frame, rank) => Object.assign(frame, { timeline: timelines[data.isOneTimeline ? 0 : rank] }));
    const others = data.isOneTimeline ? bars.map((bar) => ({ ...bar, timeline: timelines[0] })) : [];
    const unique = new Map([...others, ...worst].map((frame) => [keyOf(frame), frame]));
    return [...unique.values()].sort((a, b) => a.start - b.start || a.thread - b.thread);
}

function showFrames(highlightVariables) {
    const { worst, points } = data.frames;
    const bars = points.map(([start, length, number, thread, frames], place) =>
        ({ start, duration: length, number, thread, frames, place }));
    const frames = framesToVisit(bars);
    const highlightBar = frameChart(byId("frame-chart"), bars, (bar) =>
        choose(nearest(frames, (frame) => Math.abs(frame.start - bar.start) + (frame.thread !== bar.thread))));
    const chips = worst.map((frame) => element("button", { onclick: () => choose(frame) },
        `#${count(frame.number)} `, element("span", { className: isSpike(frame) ? "spike" : "quiet" }, duration(frame.duration))));
    let place = 0;

    function choose(frame) {
        if (frame === undefined) {
            return;
        }
        place = frames.indexOf(frame);
        byId("frame-title").textContent =
            `Frame ${count(frame.number)} took ${frame.isCut ? "at least " : ""}${duration(frame.duration)}`;
        byId("verdict").replaceChildren(...verdict(frame));
        byId("previous").disabled = place === 0;
        byId("next").disabled = place === frames.length - 1;
        chips.forEach((chip, rank) => { chip.ariaCurrent = worst[rank] === frame ? "true" : null; });
        showTimeline(frame, frame.timeline);
        showFrameTables(frame);
        highlightBar(frame);
        highlightVariables(frame);
    }

    const moves = [["previous", ["ArrowLeft", "p"], () => frames[place - 1]],
        ["next", ["ArrowRight", "n"], () => frames[place + 1]], ["to-worst", ["w"], () => worst[0]]];
    for (const [button, shortcuts, target] of moves) {
        byId(button).onclick = () => choose(target());
        shortcuts.forEach((key) => keys.set(key.toLowerCase(), byId(button).onclick));
    }
    byId("worst").append(...chips);
    showFigures(data.frames);
    choose(worst[0]);
}

function showWithoutFrames() {
    byId("frames").hidden = byId("frame-buttons").hidden = true;
    byId("frame-title").textContent = "The whole capture";
    byId("verdict").textContent = "No zone counts as a frame. To chart frames, make the report with --frame=NAME or --level=N.";
    showTimeline({ start: 0, duration: data.length }, timelines[0]);
}

addEventListener("keydown", (event) => {
    const action = keys.get(event.key.toLowerCase());
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey && event.target.tagName !== "INPUT") {
        event.preventDefault();
        action();
    }
});

showHeader();
showStatistics();
showTree();
showThreads();
(data.frames.count > 0 ? showFrames : showWithoutFrames)(showVariables());
