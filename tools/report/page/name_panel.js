// The chosen name, at the foot of the window: where it is in the source, its cost along the capture, its longest call.
/* global byId, count, counted, duration, atLeast, plotOverFrames, plotOverTime */
/* exported showNamePanel */

function showNamePanel(capture, view) {
    const MOST_SITES = 8;
    const { items } = capture;
    const plot = (view.frames ? plotOverFrames : plotOverTime)(capture, view, byId("cost-chart"));
    const lengthOf = (call) => items.end[call] - items.start[call];

    function openCall(call) {
        const { thread } = capture.rows[items.row[call]];
        const frame = view.frames?.during(items.start[call]);
        view.showTime(items.start[call], items.end[call], {
            call,
            hide: [...view.hidden].filter((other) => other !== thread),
            ...(frame && { frame: frame.number }),
        });
        byId("timeline").focus();
    }

    byId("close-name").onclick = () => view.go({ name: null });
    view.watch(["name", "thread"], () => {
        const { name } = view;
        document.querySelectorAll("button.name").forEach((button) => {
            button.ariaPressed = Number(button.dataset.name) === name;
        });
        byId("chosen").hidden = name === undefined;
        if (name === undefined) {
            return;
        }
        const [calls, figures] = [capture.callsOf(name), capture.figuresOf(name)];
        const sites = capture.sites
            .filter((site) => site.name === name)
            .map(({ file, line }) => capture.names[file] + (line > 0 ? `:${line}` : ""));
        const longest = calls.reduce((best, call) => (lengthOf(call) > lengthOf(best) ? call : best), calls[0]);
        // A large capture keeps the longest calls of the leading names only.
        const isLongest = !capture.isThinned || lengthOf(longest) === figures.max;
        const label = isLongest ? "Longest call" : "Longest call in this page";
        Object.assign(byId("chosen-name"), { textContent: capture.names[name], title: capture.names[name] });
        byId("chosen-sites").textContent =
            sites.slice(0, MOST_SITES).join(", ") +
            (sites.length > MOST_SITES ? ` and ${count(sites.length - MOST_SITES)} more` : "");
        byId("chosen-figures").textContent =
            figures.calls > 0 ? `${counted(figures.calls, "call")}, ${duration(figures.total)} in all` : "";
        Object.assign(byId("longest-call"), {
            hidden: longest === undefined,
            textContent: `${label}: ${atLeast(lengthOf(longest), items.isCut[longest])}`,
            onclick: () => openCall(longest),
        });
        byId("cost-caption").textContent = plot(calls);
    });
}
