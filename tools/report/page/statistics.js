// The table of statistics, with a row for each name that the search finds.
/* global byId, element, count, duration, nameButton, table, shareBar, shownCount */
/* exported showStatistics, callsCell */

function callsCell({ calls, cut }) {
    const note = element(
        "span",
        { className: "cut", title: "Cut calls lasted longer than the capture shows" },
        ` (${count(cut)} cut)`,
    );
    return element("span", {}, count(calls), cut > 0 ? note : "");
}

function showStatistics(capture, view) {
    const FIRST_ROWS = 100;
    const time = (key) => [key, (row) => duration(row[key])];
    const ofWholeCalls = (key) => [key, (row) => (row.cut < row.calls ? duration(row[key]) : "–")];
    const spanNote = () => element("span", { className: "quiet small" }, " span");
    const columns = Object.entries({
        Name: ["name", (row) => element("span", {}, nameButton(capture, view, row.name), row.isSpan ? spanNote() : "")],
        Calls: ["calls", callsCell],
        Total: time("total"),
        Self: ["self", (row) => (row.isSpan ? "–" : duration(row.self))],
        Share: ["covered", (row) => (row.isSpan ? "–" : shareBar(row.covered, capture.activeTime))],
        Mean: ofWholeCalls("mean"),
        Min: ofWholeCalls("min"),
        Median: ofWholeCalls("median"),
        p99: ofWholeCalls("p99"),
        Max: time("max"),
    }).map(([heading, [key, cell]], i) => ({ heading, key, cell, number: i + 1 }));
    const byText = new Intl.Collator("en", { numeric: true }).compare;

    // The address has the column's number, which is negative for a falling order.
    function draw() {
        const [asked] = view.numbers("sort");
        const sort = Math.abs(asked) - 1 in columns ? asked : -columns.find(({ key }) => key === "total").number;
        const { key, number: sorted } = columns[Math.abs(sort) - 1];
        const compare = key === "name" ? (a, b) => byText(capture.names[a], capture.names[b]) : (a, b) => a - b;
        const { matches } = view;
        const rows = capture.statistics
            .filter((row) => matches(capture.names[row.name]))
            .sort((a, b) => compare(a[key], b[key]) * Math.sign(sort));
        const sortBy = (column) =>
            view.go({ sort: column.number === sorted ? -sort : column.number * (column.key === "name" ? 1 : -1) });
        const limit = shownCount(view, "statistics", rows.length, FIRST_ROWS);
        const made = table(
            columns.map((column) => element("button", { onclick: () => sortBy(column) }, column.heading)),
            rows.slice(0, limit).map((row) => columns.map(({ cell }) => cell(row))),
        );
        made.querySelectorAll("th")[sorted - 1].setAttribute("aria-sort", sort < 0 ? "descending" : "ascending");
        const none = view.isSearching ? "No zone or span here matches." : "No calls.";
        byId("statistics").replaceChildren(rows.length > 0 ? made : element("p", {}, none));
    }

    view.watch(["search", "sort", "statistics"], draw);
}
