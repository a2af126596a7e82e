// The chosen name, beneath the timeline: its sites, its longest call, its cost along the capture, and its calls.
/* global byId, count, counted, duration, atLeast, plotOverFrames, plotOverTime, showCalls */
/* exported showNamePanel */

function describeName({ calls, total, spanTotal }, isOnTimeline) {
    if (calls === 0) {
        return isOnTimeline ? "The statistics leave this name out" : "No zone or span in this page has this name";
    }
    const spans = spanTotal > 0 ? `, ${duration(spanTotal)} of it in spans, which have no callers or callees` : "";
    return `${counted(calls, "call")}, ${duration(total)} in all${spans}`;
}

function sitesOf(capture, name) {
    const MOST = 8;
    const sites = capture.sites
        .filter((site) => site.name === name)
        .map(({ file, line }) => capture.names[file] + (line > 0 ? `:${line}` : ""));
    return sites.slice(0, MOST).join(", ") + (sites.length > MOST ? ` and ${count(sites.length - MOST)} more` : "");
}

function showNamePanel(capture, view) {
    const { items } = capture;
    const [panel, heading, timeline] = ["chosen", "chosen-name", "timeline"].map(byId);
    const plot = (view.frames ? plotOverFrames : plotOverTime)(capture, view, byId("cost-chart"));
    const lengthOf = (call) => items.end[call] - items.start[call];
    let opener = timeline;

    function openCall(call) {
        const { thread } = capture.rows[items.row[call]];
        const frame = view.frames?.during(items.start[call]);
        view.showTime(items.start[call], items.end[call], {
            call,
            hide: [...view.hidden].filter((other) => other !== thread),
            ...(frame && { frame: frame.number }),
        });
        timeline.focus();
        timeline.scrollIntoView({ block: "nearest" });
    }

    function fill() {
        const { name } = view;
        const [calls, figures] = [capture.callsOf(name), capture.figuresOf(name)];
        const longest = calls.reduce((best, call) => (lengthOf(call) > lengthOf(best) ? call : best), calls[0]);
        // A large capture keeps the longest calls of the leading names only.
        const isLongest = !capture.isThinned || lengthOf(longest) === figures.max;
        const label = isLongest ? "Longest call" : "Longest call in this page";
        heading.textContent = view.nameText;
        byId("chosen-sites").textContent = sitesOf(capture, name);
        byId("chosen-figures").textContent = describeName(figures, calls.length > 0);
        Object.assign(byId("longest-call"), {
            hidden: longest === undefined,
            textContent: `${label}: ${atLeast(lengthOf(longest), items.isCut[longest])}`,
            onclick: () => openCall(longest),
        });
        byId("cost").hidden = calls.length === 0;
        plot(calls);
        showCalls(capture, view, figures);
    }

    // Shows the panel, and as much of the timeline as fits. The search keeps the focus, for Enter goes on there.
    function bringReader(from) {
        const parts = from === opener ? [timeline, panel, heading] : [panel, heading];
        parts.forEach((part) => part.scrollIntoView({ block: "nearest" }));
        if (from !== byId("search")) {
            heading.focus();
        }
    }

    byId("close-name").onclick = () => view.go({ name: null });
    view.watch(["name"], () => {
        const [{ name, nameText }, from] = [view, document.activeElement];
        document.querySelectorAll("button.name").forEach((button) => {
            button.ariaPressed = Number(button.dataset.name) === name;
        });
        panel.hidden = nameText === "";
        if (!panel.hidden) {
            opener = panel.contains(from) ? opener : from;
            fill();
            // The timeline holds still under the pointer.
            if (from !== timeline) {
                bringReader(from);
            }
        } else if (panel.contains(from)) {
            (opener.isConnected && opener !== document.body ? opener : timeline).focus();
        }
    });
    view.watch(["thread"], () => panel.hidden || fill());
}
