// The headline: what `tprof frames` finds, in its own sentences, with ways to the frames and names in them.
/* global byId, element, link, count, duration, atLeast */
/* exported showFindings */

function showFigures({ findings: { count: total, cutCount, median, p99, spikeCount }, worst: [worst] }) {
    const ofWholeFrames = (ns) => (cutCount < total ? duration(ns) : "–");
    const figures = [
        ["Frames", count(total)],
        ["Median", ofWholeFrames(median)],
        ["99th percentile", ofWholeFrames(p99)],
        ["Worst", atLeast(worst.duration, worst.isCut), worst.isSpike],
        ["Spikes", count(spikeCount), spikeCount > 0],
    ];
    byId("figures").append(
        ...figures.map(([label, text, isBad]) =>
            element("div", {}, element("dt", {}, label), element("dd", { className: isBad ? "spike" : "" }, text)),
        ),
    );
}

function findingItem(capture, view, finding) {
    function open() {
        view.openFrame(finding);
        byId("timeline").focus();
    }
    return element(
        "li",
        {},
        `${finding.text}. `,
        link(`Open frame ${count(finding.number)}`, open),
        " ",
        finding.name === undefined ? "" : link("Plot its cost", () => view.go({ name: capture.names[finding.name] })),
    );
}

function showFirstFew(items, plural) {
    const FIRST = 3;
    const more = element(
        "li",
        {},
        link(`Show all ${count(items.length)} ${plural}`, () => more.replaceWith(...items.slice(FIRST))),
    );
    byId("findings").append(...(items.length > FIRST + 1 ? [...items.slice(0, FIRST), more] : items));
}

function showFindings(capture, view) {
    const { changes, causes, spikeCount, choice, isGuess, spikeFactor } = capture.findings;
    showFigures(capture);
    showFirstFew(
        changes.map((finding) => findingItem(capture, view, finding)),
        "lasting changes",
    );
    showFirstFew(
        causes.map((finding) => findingItem(capture, view, finding)),
        "causes of spikes",
    );
    if (changes.length + spikeCount === 0) {
        byId("findings").append(element("li", {}, "No spikes, and no lasting change."));
    }
    byId("frame-choice").textContent = isGuess
        ? `Frames are taken to be ${choice}, which is a guess; --frame chooses others.`
        : `Frames are ${choice}.`;
    byId("spike-factor").textContent = spikeFactor;

    const chips = capture.worst.map((frame) =>
        element(
            "button",
            { onclick: () => view.openFrame(frame) },
            `#${count(frame.number)}${capture.frameLists.size > 1 ? ` of thread ${frame.thread}` : ""} `,
            element("span", { className: frame.isSpike ? "spike" : "quiet" }, atLeast(frame.duration, frame.isCut)),
        ),
    );
    byId("worst").append(...chips);
    view.watch(["thread", "frame"], () =>
        capture.worst.forEach(({ thread, number }, rank) => {
            chips[rank].ariaCurrent = thread === view.frames.thread && number === view.frameNumber ? "true" : null;
        }),
    );
}
