// Elements that several parts use. Names reach the page only as text nodes or canvas text, never as markup.
/* global count, percent */
/* exported byId, element, link, nameButton, table, shareBar, shownCount */

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

const link = (text, onclick) => element("button", { className: "link", onclick }, text);

// Chooses the name, or lets go of it.
function nameButton(capture, view, name) {
    const text = capture.names[name];
    const made = element("button", { className: "name", title: text, onclick: () => view.toggleName(name) }, text);
    made.style.setProperty("--swatch", capture.colourOf(name));
    made.dataset.name = name;
    made.ariaPressed = name === view.name;
    return made;
}

function table(headings, rows) {
    const cells = (tag, contents) => element("tr", {}, ...contents.map((content) => element(tag, {}, content)));
    const body = element("tbody", {});
    rows.forEach((row) => body.append(cells("td", row)));
    return element("table", {}, element("thead", {}, cells("th", headings)), body);
}

function shareBar(part, whole) {
    const bar = element("span", { className: "share" }, percent(part, whole));
    bar.style.setProperty("--share", bar.textContent);
    return bar;
}

// How many of a long list to show. The address has that under `key`, and the button "more-KEY" changes it.
function shownCount(view, key, total, first, step = total) {
    const shown = Math.min(total, Math.max(first, ...view.numbers(key)));
    const more = shown + step < total ? `Show more (${count(total - shown)} left)` : `Show all ${count(total)}`;
    Object.assign(byId(`more-${key}`), {
        hidden: total <= first,
        textContent: shown < total ? more : `Show the first ${first}`,
        onclick: () => view.go({ [key]: shown < total ? shown + step : null }),
    });
    return shown;
}
