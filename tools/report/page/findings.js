// The headline: what `tprof frames` finds, in its own sentences, with ways to the frames and names in them.
/* global byId, element, link, count, duration, atLeast */
/* exported showFindings */

function showFigures({ findings: { count: total, cutCount, median, p99, spikeCount }, worst: [worst] }) {
    const ofWholeFrames = (ns) => cutCount < total ? duration(ns) : "–";
    const figures = [["Frames", count(total)], ["Median", ofWholeFrames(median)], ["99th percentile", ofWholeFrames(p99)],
        ["Worst", atLeast(worst.duration, worst.isCut), worst.isSpike], ["Spikes", count(spikeCount), spikeCount > 0]];
    byId("figures").append(...figures.map(([label, text, isBad]) =>
        element("div", {}, element("dt", {}, label), element("dd", { className: isBad ? "spike" : "" }, text))));
}

function showFindings(capture, view) {
    const FIRST_CAUSES = 4;
    const { changes, causes, choice, isGuess, spikeFactor } = capture.findings;
    const item = (finding) => element("li", {}, element("span", {}, `${finding.text}.`), " ",
        link(`Open frame ${count(finding.number)}`, () => view.openFrame(finding)), " ",
        finding.name === undefined ? "" : link("Plot its cost", () => view.go({ name: capture.names[finding.name] })));

    showFigures(capture);
    byId("findings").append(...[...changes, ...causes.slice(0, FIRST_CAUSES)].map(item));
    if (changes.length + capture.findings.spikeCount === 0) {
        byId("findings").append(element("li", {}, "No spikes, and no lasting change."));
    }
    if (causes.length > FIRST_CAUSES) {
        const more = element("li", {}, link(`Show all ${count(causes.length)} causes`, () => more.replaceWith(...causes.slice(FIRST_CAUSES).map(item))));
        byId("findings").append(more);
    }
    byId("frame-choice").textContent = isGuess ? `Frames are taken to be ${choice}, which is a guess; --frame chooses others.` : `Frames are ${choice}.`;
    byId("spike-factor").textContent = spikeFactor;

    const chips = capture.worst.map((frame) => element("button", { onclick: () => view.openFrame(frame) },
        `#${count(frame.number)}${capture.frameLists.size > 1 ? ` of thread ${frame.thread}` : ""} `, element("span", { className: frame.isSpike ? "spike" : "quiet" }, atLeast(frame.duration, frame.isCut))));
    byId("worst").append(...chips);
    view.watch(["thread", "frame"], () => capture.worst.forEach(({ thread, number }, rank) => {
        chips[rank].ariaCurrent = thread === view.frames.thread && number === view.frameNumber ? "true" : null;
    }));
}
