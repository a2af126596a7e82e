// The one search, for the statistics, the tree and the timeline.
/* global Kind, byId, count */
/* exported showSearch */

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
    let found = [];

    input.oninput = () => view.adjust({ search: input.value, name: null });
    input.onkeydown = (event) => {
        if (event.key === "Enter" && found.length > 0) {
            view.toggleName(found[(found.indexOf(view.name) + 1) % found.length]);
        }
    };
    view.watch(["search"], () => {
        const [{ matches }, isSearch] = [view, view.search.trim() !== ""];
        input.value = view.search;
        found = isSearch ? [...callNames].filter((name) => matches(capture.names[name])) : [];
        const total = found.length + [...markTexts].filter(matches).length;
        const result = ["Nothing matches", "1 name matches"][total] ?? `${count(total)} names match`;
        Object.assign(byId("search-result"), {
            textContent: isSearch ? result : "",
            className: total === 0 ? "warning" : "quiet",
        });
    });
}
