// Elements that several parts use. Names reach the page only as text nodes or canvas text, never as markup.
/* global percent */
/* exported byId, element, link, nameButton, table, shareBar, redrawKeepingFocus */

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

// For a table whose buttons redraw it, and stay in their places up to the one that was pressed.
function redrawKeepingFocus(holder, content) {
    const focused = [...holder.querySelectorAll("button")].indexOf(document.activeElement);
    holder.replaceChildren(content);
    holder.querySelectorAll("button")[focused]?.focus();
}
