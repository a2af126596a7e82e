// The one search, for the statistics, the tree and the timeline.
/* global Kind, byId, counted, onKeys */
/* exported showSearch */

// Returns what the key for searching does.
function showSearch(capture, view) {
    const input = byId("search");
    const markTexts = new Set([...capture.items.notes.values()].filter((note) => typeof note === "string"));
    const callNames = new Set(capture.statistics.map((row) => row.name));
    const isOnTimeline = new Uint8Array(capture.names.length);
    for (const { id } of capture.rows.filter(({ kind }) => kind === Kind.ZONE || kind === Kind.SPAN)) {
        capture.itemsIn(id).forEach((item) => {
            isOnTimeline[capture.items.name[item]] = 1;
        });
    }
    isOnTimeline.forEach((isOn, name) => isOn && callNames.add(name));
    let [found, cameFrom] = [[], null];

    function describeMatches() {
        const { matches } = view;
        const totals = Object.entries({
            name: found.length,
            mark: [...markTexts].filter(matches).length,
            variable: capture.variables.filter(({ name }) => matches(capture.names[name])).length,
        });
        const parts = totals.filter(([, total]) => total > 0).map(([noun, total]) => counted(total, noun));
        return parts.length > 0
            ? { textContent: `Found ${parts.join(", ")}`, className: "quiet" }
            : { textContent: "Nothing matches", className: "warning" };
    }

    input.oninput = () => {
        // The tables keep their room, so that nothing moves while they shrink.
        document.querySelectorAll(".searched").forEach((section) => {
            section.style.minHeight ||= getComputedStyle(section).height;
        });
        view.adjust({ search: input.value, found: null });
    };
    input.onfocus = ({ relatedTarget }) => {
        cameFrom = relatedTarget;
    };
    onKeys(input, {
        enter: () => found.length > 0 && view.toggleName(found[(found.indexOf(view.name) + 1) % found.length]),
        escape() {
            view.go({ search: null, found: null });
            input.blur();
            cameFrom?.focus({ preventScroll: true });
        },
    });
    view.watch(["search"], () => {
        const { matches, isSearching } = view;
        input.value = view.search;
        found = isSearching ? [...callNames].filter((name) => matches(capture.names[name])) : [];
        Object.assign(byId("search-result"), isSearching ? describeMatches() : { textContent: "" });
        if (!isSearching) {
            document.querySelectorAll(".searched").forEach(({ style }) => style.removeProperty("min-height"));
        }
    });
    return { "/": () => input.focus() };
}
